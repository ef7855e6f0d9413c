"""The server opens each release's databases, and that release's client plays on."""
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "server"))

from database import Database, find_programs  # noqa: E402
from support import CANTRIP  # noqa: E402

RELEASES = sorted(path.parent for path in HERE.glob("*/client.py"))


def refusal(store):
    done = subprocess.run([CANTRIP, "serve", "--stdio", "--store", store], input="", capture_output=True, text=True)
    assert done.returncode == 2, done
    return done.stderr


def dump(database):
    """The store as SQL, without comments or the commands that only the newest psql knows."""
    text = subprocess.run([database.programs / "pg_dump", "--schema=cantrip", "--no-owner", "--encoding=UTF8",
                           database.url + "?options=-c%20bytea_output%3Dhex"],
                          stdout=subprocess.PIPE, text=True, check=True).stdout
    return re.sub(r"^(--.*|\\(un)?restrict .*|)\n", "", text, flags=re.M)


class Stores(unittest.TestCase):
    def play_on(self, release, store):
        self.assertEqual(subprocess.run([sys.executable, release / "client.py", CANTRIP, store]).returncode, 0)

    def test_sqlite(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            with self.subTest(release.name), tempfile.TemporaryDirectory() as folder:
                self.play_on(release, shutil.copyfile(release / "store.db", f"{folder}/store.db"))

    def test_postgresql(self):
        if not os.environ.get("CI") and (not find_programs() or "no PostgreSQL store" in refusal("postgresql:")):
            self.skipTest("it needs the packages postgresql and, before configure, libpq-dev")
        database = Database()
        self.addCleanup(database.close)
        for release in RELEASES:
            with self.subTest(release.name):
                database.run("DROP SCHEMA IF EXISTS cantrip CASCADE;\n" + (release / "store.sql").read_text())
                self.play_on(release, database.url)

        database.run("UPDATE version SET version = 1000")
        before = dump(database)
        self.assertIn("version 1000 of the schema", refusal(database.url))
        self.assertEqual(dump(database), before)


if __name__ == "__main__":
    unittest.main()
