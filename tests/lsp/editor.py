"""A small editor, which drives `cantrip lsp` for its tests and its benchmark."""
import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error['message'])
        self.code = error['code']


def position_of(text, index):
    """Python counts the units of UTF-16 here, so the server is held to another's arithmetic."""
    lines = re.split('\r\n|\r|\n', text[:index])
    return {'line': len(lines) - 1, 'character': len(lines[-1].encode('utf-16-le')) // 2}


def index_of(text, position):
    start = ([0] + [end.end() for end in re.finditer('\r\n|\r|\n', text)])[position['line']]
    return start + len(text[start:].encode('utf-16-le')[:2 * position['character']].decode('utf-16-le'))


def text_in(text, extent):
    return text[index_of(text, extent['start']):index_of(text, extent['end'])]


def edited(text, edits):
    spans = [(index_of(text, edit['range']['start']), index_of(text, edit['range']['end']), edit['newText'])
             for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def path_of(uri):
    return Path(unquote(uri[len('file://'):]))


class Editor:
    def __init__(self, program, cache='/dev/null', initializes=True):
        self.process = subprocess.Popen([str(program), 'lsp'], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        env={**os.environ, 'XDG_CACHE_HOME': str(cache)})
        self.last_id = 0
        self.versions = {}
        self.diagnostics = {}
        self.reported = {}
        self.shown = []
        if initializes:
            self.ask('initialize', capabilities={})
            self.tell('initialized')

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message, ensure_ascii=False).encode()
        self.write(b'Content-Length: %d\r\n\r\n%s' % (len(body), body))

    def receive(self):
        header = self.process.stdout.readline()
        if not header:
            raise EOFError(f'the server has ended, with status {self.process.wait()}')
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(int(header.split(b':')[1])))
        parameters = message.get('params')
        if message.get('method') == 'textDocument/publishDiagnostics':
            self.diagnostics[path_of(parameters['uri'])] = parameters['diagnostics']
            self.reported[path_of(parameters['uri'])] = parameters.get('version')
        elif message.get('method', '').startswith('window/'):
            self.shown.append(parameters['message'])
        return message

    def answer(self):
        while 'method' in (message := self.receive()):
            pass
        if 'error' in message:
            raise Refusal(message['error'])
        return message['result']

    def tell(self, method, **parameters):
        self.send({'jsonrpc': '2.0', 'method': method, 'params': parameters})

    def ask(self, method, **parameters):
        self.last_id += 1
        self.send({'jsonrpc': '2.0', 'id': self.last_id, 'method': method, 'params': parameters})
        return self.answer()

    def about(self, method, path, **parameters):
        return self.ask('textDocument/' + method, textDocument={'uri': path.as_uri()}, **parameters)

    def change(self, path, *changes):
        self.versions[path] += 1
        self.tell('textDocument/didChange', textDocument={'uri': path.as_uri(), 'version': self.versions[path]},
                  contentChanges=changes)

    def put(self, path, text):
        """Opens the file with this text or, if it is open, replaces its text."""
        if path in self.versions:
            self.change(path, {'text': text})
            return
        self.versions[path] = 1
        self.tell('textDocument/didOpen', textDocument={'uri': path.as_uri(), 'version': 1, 'text': text})

    def close(self, path):
        del self.versions[path]
        self.reported.pop(path, None)
        self.tell('textDocument/didClose', textDocument={'uri': path.as_uri()})

    def wait(self, path):
        """Gives the diagnostics of an open file's latest text. Those of its pack's other files have then come too."""
        while self.reported.get(path) != self.versions[path]:
            self.receive()
        try:
            self.ask('$/nothing')
        except Refusal:
            pass
        return self.diagnostics[path]

    def end(self):
        """Gives the server's exit status, in which a sanitizer's report shows."""
        if self.process.poll() is None:
            self.ask('shutdown')
            self.tell('exit')
        self.process.communicate()
        return self.process.returncode
