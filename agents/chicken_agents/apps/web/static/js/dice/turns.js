// The log, cut into turns.

/** Each turn's seat, stolen points, keeps and bonuses, latest throw, and the bank or bust that ended it. */
export function turnsIn(log) {
  const turns = [];
  for (const event of log.filter(({ event }) => event !== "shot")) {
    if (!turns.length || turns.at(-1).end) turns.push({ seat: event.seat, stolen: 0, gains: [] });
    const turn = turns.at(-1);
    if (event.event === "steal") turn.stolen = event.points;
    if (event.throw) turn.thrown = event;
    else if (event.event === "keep" || event.event === "bonus") turn.gains.push(event);
    else turn.end = event;
  }
  return turns;
}
