"""A PostgreSQL of the tests' own, in a temporary folder and on loopback."""
import json
import os
import pathlib
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time

from support import PATIENCE

PASSWORD = "sesame0pen"

# Defaults under which a store that relied on them would lose commands, or fail. No test stops the machine, so the
# system's cache is as good as the disk.
SETTINGS = ["synchronous_commit=off", "wal_writer_delay=10s", "default_transaction_isolation=serializable",
            "bytea_output=escape", "standard_conforming_strings=off", "fsync=off", "shared_buffers=16MB",
            "client_min_messages=error", "listen_addresses=127.0.0.1", "unix_socket_directories="]


def find_programs():
    """The folder of PostgreSQL's programs, or None. Debian keeps them off the path."""
    found = [*pathlib.Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")][0]
    return found and pathlib.Path(found).resolve().parent


class Database:
    def __init__(self, primary=None):
        """With a primary, this is a standby of it."""
        self.programs = find_programs()
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = pathlib.Path(self.temporary.name)
        self.options = {"cwd": self.folder, "stdin": subprocess.DEVNULL}
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        if primary:
            command = ["pg_basebackup", "--dbname", primary.url, "--write-recovery-conf", "--checkpoint=fast"]
        else:
            command = ["initdb", "--username=keeper", "--pwfile=password", "--auth=scram-sha-256", "--locale=C",
                       "--encoding=LATIN1"]
        subprocess.run([self.programs / command[0], *command[1:], "--pgdata=data", "--no-sync"],
                       stdout=subprocess.DEVNULL, check=True, **self.options)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://keeper:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self.start()

    def start(self):
        settings = [word for setting in SETTINGS for word in ("-c", setting)]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen([self.programs / "postgres", "-D", "data", "-p", str(self.port), *settings],
                                            stdout=log, stderr=log, **self.options)
        deadline = time.monotonic() + PATIENCE
        while subprocess.run([self.programs / "pg_isready", "-q", "-d", self.url]).returncode:
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.02)

    def log(self):
        return (self.folder / "log").read_text(encoding="latin-1")

    def promote(self):
        subprocess.run([self.programs / "pg_ctl", "promote", "--pgdata=data", "--silent"], check=True, **self.options)

    def configure(self, name, value):
        """Changes a setting, and returns once new sessions have it."""
        self.run(f"ALTER SYSTEM SET {name} = '{value}'; SELECT pg_reload_conf()")
        while self.run(f"SHOW {name}") != value + "\n":
            time.sleep(0.02)

    def crash(self):
        """Stops it without a checkpoint, so that whatever it has only in memory is lost."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def close(self):
        self.crash()
        self.temporary.cleanup()

    def psql(self):
        """Starts a session that takes statements on its standard input."""
        options = "-c search_path=cantrip -c bytea_output=hex -c synchronous_commit=on -c client_min_messages=error"
        options += r" -c default_transaction_isolation=read\ committed"
        return subprocess.Popen([self.programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", self.url], text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "PGOPTIONS": options})

    def run(self, statement):
        session = self.psql()
        output, _ = session.communicate(statement)
        assert session.returncode == 0, statement
        return output

    def rows(self, query):
        def decode(value):
            return bytes.fromhex(value[2:]).decode() if str(value).startswith("\\x") else value
        lines = self.run(f"SELECT row_to_json(found) FROM ({query}) AS found").splitlines()
        return [tuple(map(decode, json.loads(line).values())) for line in lines]
