// Numbers and results in words.

export const figure = (number) => number.toLocaleString("en-US");

export const counted = (number, one, many = `${one}s`) => `${figure(number)} ${number === 1 ? one : many}`;

export const percent = (chance, digits = 1) => `${(100 * chance).toFixed(digits)}%`;

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export function outcome(winners, players) {
  const names = winners.map((seat) => players[seat].name);
  if (!names.length) return "Out of turns, with no winner";
  return names.length > 1 ? `${listed(names)} share the win` : `${names[0]} wins!`;
}

export function ownOutcome(winners, seat) {
  if (!winners.includes(seat)) return winners.length ? "lost" : "no winner";
  return winners.length > 1 ? "shared win" : "won";
}

export const howJudged = ({ exact }) => (exact ? "Exact values, for perfect play." : "Estimates, by the computer.");
