"""Your own MaskablePPO loop. The zip that it saves works wherever an agent is named."""

from sb3_contrib import MaskablePPO

from chicken_agents import FastMaskablePolicy, play_match, sb3_vec_env

envs = sb3_vec_env("dice", 512, opponent="heuristic", reward="points", seed=0)
policy = FastMaskablePolicy  # or "MlpPolicy", which is the same network, and slower
model = MaskablePPO(policy, envs, learning_rate=3e-3, n_steps=16, batch_size=1024, n_epochs=2, gamma=0.9, seed=0)

model.save("dice_ppo.zip")
print("Before:", repr(play_match("dice", ["dice_ppo.zip", "random"], games=1000, seed=1)))
model.learn(500_000).save("dice_ppo.zip")
print("After:", repr(play_match("dice", ["dice_ppo.zip", "random"], games=1000, seed=1)))
