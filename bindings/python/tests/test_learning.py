"""The environments: VectorEnv, Gymnasium's and PettingZoo's, the example that learns, and doc/learning.md.

Run as a program, this puts each pack through PettingZoo's own tests, which need that package.
"""

import gc
import importlib.util
import os
import re
import signal
import subprocess
import sys
import types

import pytest
from support import ROOT, SHIPPED

import cantrip

numpy = pytest.importorskip("numpy")

EXAMPLES = [ROOT / "examples" / name for name in ("creatures", "deckbuilder", "starter", "tricks")]
every_pack = pytest.mark.parametrize("source", SHIPPED + EXAMPLES, ids=lambda source: getattr(source, "name", source))

RISKY = {
    "risky.rules": """
        use turns
        pack risky { players 2 }
        extend player { field gold: int seen by all @score }
        on setup { start_turn(players[0]) }
        action dig(agent: player from game.active) { do agent.gold += 2 }
        action win(agent: player from game.active) { do finish(agent) }
        action err(agent: player from game.active) { do fail("Oh dear.") }
    """
}


def any_actions(env, random):
    return (env.masks * (1 + random.random(env.masks.shape))).argmax(1)


def state_of(env):
    arrays = env.observations, env.masks, env.rewards, env.seats, env.terminated, env.truncated
    return [array.tobytes() for array in arrays]


def test_the_package_needs_none_of_the_others():
    code = "import cantrip, sys; assert not {'numpy', 'gymnasium', 'pettingzoo'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_threads_and_back_ends_change_nothing(duel):
    envs = [
        cantrip.VectorEnv(duel, 7, seed=3),
        cantrip.VectorEnv(duel, 7, seed=3, threads=3),
        cantrip.VectorEnv(cantrip.load("duel", engine="vm"), 7, seed=3, threads=20),
    ]
    random = numpy.random.default_rng(0)
    endings = 0
    for _ in range(300):
        actions = any_actions(envs[0], random)
        for env in envs:
            env.step(actions)
        assert state_of(envs[0]) == state_of(envs[1]) == state_of(envs[2])
        assert not envs[0].rewards.sum(1).any()
        endings += envs[0].terminated.sum()
    assert endings > 7


def test_a_pack_is_compiled_if_it_can_be(monkeypatch):
    monkeypatch.setenv("CC", "false")
    assert cantrip.VectorEnv("duel", 1).pack.engine == "native"
    assert cantrip.VectorEnv(RISKY, 1).pack.engine == "vm"
    monkeypatch.delenv("CC")
    assert cantrip.VectorEnv(RISKY, 1).pack.engine == "native"


def test_seeds(duel):
    assert cantrip.VectorEnv(duel, 1).seed != cantrip.VectorEnv(duel, 1).seed
    env = cantrip.VectorEnv(duel, 3, seed=5)
    assert env.seed_of(0) == 5
    assert env.match(2).checksum == duel.match(seed=env.seed_of(2)).checksum
    before = state_of(env)
    env.step(env.masks.argmax(1))
    env.reset(5)
    assert state_of(env) == before


def test_outcomes_and_rewards():
    env = cantrip.VectorEnv(cantrip.load(RISKY), 3, steps=1)
    with pytest.warns(RuntimeWarning, match=rf"(?s)game 2, with the seed {env.seed_of(2)}: .*Oh dear"):
        env.step([env.action_names.index(name) for name in ("win", "dig", "err")])
    assert env.terminated.tolist() == [True, False, False]
    assert env.truncated.tolist() == [False, True, True]
    assert env.rewards.tolist() == [[1, -1], [0, 0], [0, 0]]
    assert env.seats.tolist() == [1, 1, 1]
    env = cantrip.VectorEnv(env.pack, 1, reward="score")
    env.step([env.action_names.index("dig")])
    assert env.rewards.tolist() == [[2, 0]]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_fault_has_its_warning(threads):
    env = cantrip.VectorEnv(cantrip.load(RISKY), 8, threads=threads)
    starts = [f"game {game}, with the seed {env.seed_of(game)}" for game in range(8)]
    with pytest.warns(RuntimeWarning, match="Oh dear") as caught:
        env.step([env.action_names.index("err")] * 8)
    assert [str(warning.message).partition(":")[0] for warning in caught] == starts


def load_shaky(odds):
    rules = f"""
        pack shaky {{ players 1 }}
        on setup {{ if random(1..100) <= {odds} {{ fail("Oh dear.") }} }}
        action win(agent: player from players) {{ do finish(agent) }}
    """
    return cantrip.load({"shaky.rules": rules})


def test_a_set_up_that_faults_is_passed_over():
    with pytest.warns(RuntimeWarning, match="Oh dear"):
        env = cantrip.VectorEnv(load_shaky(30), 64, seed=1)
    assert env.seats.all()
    with pytest.warns(RuntimeWarning, match="Oh dear") as caught:
        env.step([0] * 64)
    assert (env.seats.all(), env.masks[:, 0].all(), env.terminated.all()) == (True, True, True)
    for warning in caught:
        with pytest.raises(cantrip.FaultError, match="Oh dear"):
            env.pack.match(seed=int(re.search(r"seed (\d+)", str(warning.message))[1]))
    with pytest.raises(cantrip.FaultError, match="Oh dear"):
        cantrip.VectorEnv(load_shaky(100), 2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_has_threads_of_its_own(duel):
    env, alone = (cantrip.VectorEnv(duel, 4, seed=1, threads=threads) for threads in (2, 1))
    if not (child := os.fork()):
        try:
            signal.alarm(20)
            for each in env, alone:
                each.step(each.masks.argmax(1))
                each.close()
            os._exit(state_of(env) != state_of(alone))
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


def test_a_policy_can_wait_only_for_another_seat():
    rules = """
        pack relay { players 2 }
        extend game { field is_open: bool seen by all }
        action run(agent: player from players[0]) { do game.is_open = true }
        action cheer(agent: player from players where game.is_open) {}
    """
    env = cantrip.VectorEnv(cantrip.load({"relay.rules": rules}), 1)
    match = env.pack.match()
    assert env.action_names[-1] == "(wait)"

    def wait_if_allowed(observation, mask):
        return numpy.flatnonzero(mask)[-1]

    assert match.apply(env.suggest(match, 1, wait_if_allowed), 1)
    assert env.suggest(match, 1, wait_if_allowed) is None


@pytest.mark.parametrize("threads", [1, 2])
def test_bad_actions_change_nothing(duel, threads):
    env = cantrip.VectorEnv(duel, 2, seed=1, threads=threads)
    good = env.action_names.index("end_turn")
    before = state_of(env), env.match(0).checksum
    for action in env.action_names.index("play card=wince"), -1, 10**6, good + 2**32:
        with pytest.raises(cantrip.RefusedError, match="game 1: "):
            env.step([good, action])
    for actions in [good], [[good, good]], [1.0, 1.0], None, [True, True], [good, 2**70]:
        with pytest.raises(cantrip.InvalidError, match="expected 2 integers"):
            env.step(actions)
    assert (state_of(env), env.match(0).checksum) == before


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"games": 0}, cantrip.InvalidError, "from 1 to"),
        ({"threads": 0}, cantrip.InvalidError, "at least one thread"),
        ({"players": 3}, cantrip.InvalidError, "for 2 players"),
        ({"options": {"speed": 1}}, cantrip.InvalidError, "speed"),
        ({"bots": {2: "eagre"}}, cantrip.InvalidError, "did you mean 'eager'"),
        ({"reward": "score"}, cantrip.InvalidError, "names no score"),
        ({"reward": "fame"}, cantrip.InvalidError, "'result' or 'score'"),
        ({"rows": -1}, cantrip.InvalidError, "runs from 0"),
        ({"row": 1}, TypeError, "no setting 'row'"),
    ],
)
def test_bad_settings(duel, arguments, error, words):
    with pytest.raises(error, match=words):
        cantrip.VectorEnv(duel, **{"games": 1, **arguments})


def test_lifetimes():
    pack = cantrip.load("duel")
    env = cantrip.VectorEnv(pack, 2, threads=2)
    pack.close()
    gc.collect()
    with pytest.raises(ValueError, match="resize"):
        env.observations.resize(1, refcheck=False)
    env.step(env.masks.argmax(1))
    match = env.match(0)
    with pytest.raises(IndexError):
        env.observe(2, 1)
    env.close()
    with pytest.raises(cantrip.ClosedError):
        env.step([0, 0])
    assert match.players == 2


@every_pack
def test_a_policy_can_play_an_ordinary_match(source):
    pack = cantrip.load(source)
    env = cantrip.VectorEnv(pack, 1)
    match = pack.match(seed=2)
    random = numpy.random.default_rng(0)
    made = 0
    for _ in range(30):
        for seat in match.seats:
            move = env.suggest(match, seat, lambda observation, mask: random.choice(numpy.flatnonzero(mask)))
            made += bool(move and match.apply(move, seat))
        if not match.over and pack.describe()["ticks"]:
            match.advance(20)
    assert made > 5


@every_pack
@pytest.mark.filterwarnings("error", "ignore:an action that the mask rules out")
def test_gymnasium_accepts_it(source):
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    checker.check_env(cantrip.GymEnv(source), skip_render_check=True)


def test_a_gymnasium_game(duel):
    pytest.importorskip("gymnasium")
    env = cantrip.GymEnv(duel, seat=2)
    with pytest.raises(cantrip.MisuseError, match="reset"):
        env.step(0)
    observation, info = env.reset(seed=1)
    assert info["action_mask"].tolist() == env.action_masks().tolist()
    with pytest.warns(RuntimeWarning, match="rules out"):
        same, *results, info = env.step(env.action_masks().argmin())
    assert results == [0, False, False]
    assert "the mask of p2 rules out" in info["refused"]
    assert (same == observation).all()
    terminated = False
    while not terminated:
        observation, reward, terminated, truncated, _ = env.step(env.games.action_names.index("end_turn"))
    assert (reward, truncated, env.match.winners) == (-1, False, [1])
    assert observation[env.games.parts["winners"]].tolist() == [0, 1]
    env = cantrip.GymEnv(duel, strict=True)
    env.reset()
    with pytest.raises(cantrip.RefusedError):
        env.step(env.action_masks().argmin())


class BareAECEnv:
    """Stands in for the two helpers that `PettingZooEnv` inherits. It shows nothing about PettingZoo itself."""

    def _accumulate_rewards(self):
        self._cumulative_rewards = {
            agent: self._cumulative_rewards[agent] + self.rewards[agent] for agent in self.agents
        }

    def _was_dead_step(self, action):
        assert action is None
        self.agents.remove(self.agent_selection)
        self.agent_selection = next(iter(self.agents), None)


@pytest.fixture
def zoo_env(monkeypatch):
    pytest.importorskip("gymnasium")
    if importlib.util.find_spec("pettingzoo"):
        yield cantrip.PettingZooEnv
    else:
        monkeypatch.setitem(sys.modules, "pettingzoo", types.SimpleNamespace(AECEnv=BareAECEnv))
        yield cantrip.PettingZooEnv
        del sys.modules["cantrip._pettingzoo"]


@every_pack
def test_pettingzoo_agents_play_as_the_seats_do(zoo_env, source):
    pack = cantrip.load(source)
    env, games = zoo_env(pack, steps=200), cantrip.VectorEnv(pack, 1, seed=4, steps=200, restart=False)
    env.reset(seed=4)
    random = numpy.random.default_rng(0)
    while games.seats[0]:
        agent = env.agent_selection
        seen = env.observe(agent)
        assert agent == f"player_{games.seats[0]}"
        assert env.observation_space(agent).contains(seen)
        assert (seen["observation"] == games.observations[0]).all()
        assert (seen["action_mask"] == games.masks[0]).all()
        actions = any_actions(games, random)
        assert env.action_space(agent).contains(actions[0])
        env.step(actions[0])
        games.step(actions)
    assert env.match.checksum == games.match(0).checksum
    assert env.truncations == dict.fromkeys(env.possible_agents, games.truncated[0])


def test_a_pettingzoo_game(zoo_env):
    env = zoo_env(RISKY)
    env.reset(seed=1)
    with pytest.raises(cantrip.RefusedError):
        env.step(env.games.action_names.index("(wait)"))
    for name in "end_turn", "win":
        env.step(env.games.action_names.index(name))
    assert env.rewards == env._cumulative_rewards == {"player_1": -1, "player_2": 1}
    assert env.terminations == {"player_1": True, "player_2": True}
    for agent in env.possible_agents:
        assert env.agent_selection == agent
        env.step(None)
    assert env.agents == []


def run_python(*words):
    result = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_example_learns(monkeypatch):
    """`eager` wins half of its games against itself."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    output = run_python(ROOT / "examples/learn.py", "--updates", 40, "--games", 500)
    assert float(re.search(r": ([\d.]+)%", output)[1]) > 65


@pytest.mark.parametrize(
    ("tag", "need", "start"), [("vector", "numpy", "['end_turn', 'play card="), ("gymnasium", "gymnasium", "Reward: ")]
)
def test_the_manual(tag, need, start):
    pytest.importorskip(need)
    code = re.search(f"(?s)```python {tag}\n(.*?)```", (ROOT / "doc/learning.md").read_text())[1]
    assert run_python("-c", code).startswith(start)


if __name__ == "__main__":
    from pettingzoo.test import api_test, seed_test

    for source in SHIPPED + EXAMPLES:
        api_test(cantrip.PettingZooEnv(source, steps=500), num_cycles=1000)
        seed_test(lambda source=source: cantrip.PettingZooEnv(source), num_cycles=50)
