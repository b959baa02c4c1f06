import sqlite3

from model.storage import taught as store


def test_a_deleted_digit_is_wiped_from_the_file_whatever_sqlite_does_by_default(monkeypatch):
    def connect(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA secure_delete = OFF")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    first, _ = store.add({"a private drawing" * 20: 1, "another": 2}).added
    assert b"private" in store.path().read_bytes()
    store.delete([first])
    assert b"private" not in store.path().read_bytes()
