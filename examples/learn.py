"""Learns to play the duel against the bot `eager`, with numpy alone, and then plays fresh games from both seats.

    python3 learn.py --updates 1000

It is a plain actor-critic with one hidden layer. Nothing in it knows the game, so any pack for two will do.
"""

import argparse

import numpy as np

import cantrip

GAMES = 128  # For each seat.
STEPS = 16  # Between two updates.
HIDDEN = 128
RATE = 0.002
TRACE = 0.9  # How much of a later surprise is put down to an earlier action.
VARIETY = 0.01  # The bonus for entropy, which keeps the policy trying things.


class Network:
    """From an observation to a score for each action and, last, the value of the position."""

    def __init__(self, features, actions, random):
        shapes = [(features, HIDDEN), (HIDDEN,), (HIDDEN, actions + 1), (actions + 1,)]
        scales = [0.1, 0, 0.01, 0]
        self.weights = [random.normal(0, scale, shape).astype(np.float32) for shape, scale in zip(shapes, scales)]
        self.means = [np.zeros_like(weights) for weights in self.weights]
        self.squares = [np.zeros_like(weights) for weights in self.weights]
        self.updates = 0

    def think(self, observations, masks):
        """Gives the hidden layer, the chance of each action, and the value."""
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(observations @ first + first_bias, 0)
        output = hidden @ second + second_bias
        scores = np.where(masks, output[:, :-1], np.float32(-1e9))
        chances = np.exp(scores - scores.max(1, keepdims=True))
        return hidden, chances / chances.sum(1, keepdims=True), output[:, -1]

    def learn(self, observations, hidden, chances, actions, advantages, rate):
        """Makes the actions that went better than expected more likely, and brings the values nearer the truth."""
        logs = np.log(chances + 1e-12)
        weights = advantages / (advantages.std() + 1e-6)
        policy = -chances * (weights[:, None] + VARIETY * (logs - (chances * logs).sum(1, keepdims=True)))
        policy[np.arange(len(actions)), actions] += weights
        output = np.column_stack([policy, advantages]) / len(actions)
        inner = (output @ self.weights[2].T) * (hidden > 0)
        self.climb([observations.T @ inner, inner.sum(0), hidden.T @ output, output.sum(0)], rate)

    def climb(self, gradients, rate):
        """A step of Adam."""
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weights, mean, square, gradient in zip(self.weights, self.means, self.squares, gradients):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-8)


def against_eager(pack, seat, games, seed, restart=True):
    return cantrip.VectorEnv(pack, games, seed, bots={3 - seat: "eager"}, restart=restart)


def play(network, env, seat, random):
    """Plays some steps. For each, gives what the network saw, thought and did, and how much better than expected."""
    steps, values, rewards, goes_on = [], [], [], []
    for _ in range(STEPS):
        hidden, chances, value = network.think(env.observations, env.masks)
        actions = (chances / random.exponential(size=chances.shape)).argmax(1)
        steps.append([env.observations.copy(), hidden, chances, actions])
        env.step(actions)
        values.append(value)
        rewards.append(env.rewards[:, seat - 1].copy())
        goes_on.append(~(env.terminated | env.truncated))
    values.append(network.think(env.observations, env.masks)[2])
    advantage = 0
    for at in reversed(range(STEPS)):
        advantage = rewards[at] + goes_on[at] * (values[at + 1] + TRACE * advantage) - values[at]
        steps[at].append(advantage)
    return steps


def train(pack, updates, seed):
    random = np.random.default_rng(seed)
    envs = {seat: against_eager(pack, seat, GAMES, seed + seat) for seat in (1, 2)}
    network = Network(len(envs[1].feature_names), len(envs[1].action_names), random)
    for update in range(updates):
        steps = [step for seat, env in envs.items() for step in play(network, env, seat, random)]
        network.learn(*map(np.concatenate, zip(*steps)), RATE * (1 - update / updates))
    return network


def share_won(network, pack, seat, games, seed):
    """Plays each game to its end, with the action that the network likes best. A draw is not a win."""
    env = against_eager(pack, seat, games, seed, restart=False)
    wins = 0
    while env.seats.any():
        env.step(network.think(env.observations, env.masks)[1].argmax(1))
        wins += (env.rewards[:, seat - 1] > 0).sum()
    return wins / games


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pack", default="duel")
    parser.add_argument("--updates", type=int, default=1000, help="each takes 4,096 steps")
    parser.add_argument("--games", type=int, default=5000, help="how many to play from each seat afterwards")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pack = cantrip.load(arguments.pack)
    network = train(pack, arguments.updates, arguments.seed)
    shares = [share_won(network, pack, seat, arguments.games, arguments.seed + 100 + seat) for seat in (1, 2)]
    error = 1.96 * (sum(share * (1 - share) for share in shares) / arguments.games) ** 0.5 / 2
    print(f"Won {shares[0]:.1%} as p1 and {shares[1]:.1%} as p2: {sum(shares) / 2:.1%}, give or take {error:.1%}.")


if __name__ == "__main__":
    main()
