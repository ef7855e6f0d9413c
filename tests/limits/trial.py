"""Runs one input through host.c, and reads back what each call cost."""
import collections
import os
import subprocess
import tempfile

# `rules` is the text of a file, or a list of them. They are loaded before the calls, which host.c lists.
Trial = collections.namedtuple('Trial', 'rules calls position', defaults=((), None))
Step = collections.namedtuple('Step', 'call status seconds bytes message')
Outcome = collections.namedtuple('Outcome', 'steps stack')

# What most inputs build on.
TABLE = '''
kind thing { field n: int seen by all; field link: thing seen by all }
thing chip {}
extend game { field total: int; zone pile: thing seen by all; zone bag: thing }
event go from host
'''


def each(count, pattern, between='\n'):
    """The pattern so many times, with $ as a number from 0, and ^ as the next number."""
    return between.join(pattern.replace('$', str(i)).replace('^', str(i + 1)) for i in range(count))


def effects(code, more='', after=()):
    """Runs the code in one command."""
    return Trial(f'{TABLE}{more}\non go {{\n{code}\n}}', ['record', 'start', 'apply host go', *after])


def run(host, trial):
    with tempfile.TemporaryDirectory() as folder:
        def save(name, text):
            with open(os.path.join(folder, name), 'w', encoding='utf-8') as file:
                file.write(text)
            return name

        if isinstance(trial.rules, str):
            calls = ['add ' + save('a.rules', trial.rules)]
        else:
            names = {text: save(f'a{i}.rules', text) for i, text in enumerate(dict.fromkeys(trial.rules))}
            calls = ['add ' + names[text] for text in trial.rules]
        calls.append('load')
        if trial.position is not None:
            calls.append('position ' + save('a.position', trial.position))
        calls += trial.calls
        output = subprocess.run([os.path.abspath(host)], input='\n'.join(calls).encode(), cwd=folder,
                                stdout=subprocess.PIPE, check=True).stdout
    *lines, stack = output.decode(errors='replace').strip('\n').split('\n')
    rows = (line.split('\t', 3) for line in lines)
    return Outcome([Step(call[:40], status, int(time) / 1e9, int(size), message)
                    for call, (status, time, size, message) in zip(calls, rows)], int(stack))
