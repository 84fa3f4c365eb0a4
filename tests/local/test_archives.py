import gzip
import io
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbetacao.core.errors import UserError
from verbetacao.local.backups import archives
from verbetacao.local.clients import error_line

RELEASED = gzip.decompress((Path(__file__).parents[1] / "upgrade/release/backup.tar.gz").read_bytes())
FILES = {"database.dump": bytes(range(256)) * 5, "models/a/b.npy": b"\x01" * 700, "models/a/c.npy": b""}


@pytest.fixture
def unpack(tmp_path_factory):
    def files(content):
        folder = tmp_path_factory.mktemp("unpacked")
        (folder / "backup.tar").write_bytes(content)
        manifest = archives.unpack(folder / "backup.tar", folder / "out")
        return {name: (folder / "out" / name).read_bytes() for name in manifest.sha256 or ()}

    return files


@pytest.fixture
def backup(tmp_path):
    paths = {name: tmp_path / str(number) for number, name in enumerate(FILES)}
    for name, path in paths.items():
        path.write_bytes(FILES[name])
    out = io.BytesIO()
    archives.write(out, paths | {"models/pruned.npy": tmp_path / "gone"}, migrations=[])
    return out.getvalue()


@given(place=st.integers(0, 9000), bit=st.integers(0, 7), cut=st.booleans())
def test_a_damaged_backup_is_refused_or_gives_every_file_whole(backup, unpack, place, bit, cut):
    assert unpack(backup) == FILES
    damaged = bytearray(backup)
    damaged[place] ^= 1 << bit
    try:
        assert unpack(backup[:place] if cut else damaged) == FILES
    except UserError as error:
        assert "Nothing was changed" in str(error) or "newer version" in str(error)


def test_a_released_backup_is_refused_wherever_it_is_cut(unpack):
    unpack(RELEASED)
    members = tarfile.open(fileobj=io.BytesIO(RELEASED)).getmembers()  # noqa: SIM115
    for end in (members[30].offset, members[30].offset + 100, members[30].offset_data + 10, members[-1].offset):
        with pytest.raises(UserError, match="cut short"):
            unpack(RELEASED[:end])


@pytest.mark.parametrize(("name", "kind"), [("../outside", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)])
def test_only_plain_files_inside_the_folder_are_unpacked(unpack, name, kind):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as tar:
        member = tarfile.TarInfo(name)
        member.type = kind
        tar.addfile(member)
    with pytest.raises(UserError, match="which no backup has"):
        unpack(out.getvalue())


def test_a_failures_message_is_its_error_without_notices_or_rows():
    messages = (
        "NOTICE:  drop cascades\n" * 50 + 'psql:all.sql:9: ERROR:  no role "x"\nCONTEXT:  COPY, line 1: "Zuleica"'
    )
    assert error_line(messages) == 'no role "x"'
