import gzip
import hashlib
import io
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from dpage.config.corpus import PairFile
from dpage.errors import DpageError
from dpage.experiments.download import fetch, fetch_wheel
from dpage.experiments.paper.corpora.published import METEOR_TABLE
from dpage.experiments.paper.corpora.settings import Bible, Meteor, Paralex, Ppdb, Prakash

AUTO = {"test": None}
PPDB = gzip.compress(
    b"[NP] ||| , the end ||| the -lrb- close ||| p(e|f)=1 ||| 0-0 ||| Equivalence\n"
    b"[X] ||| , the end ||| the -lrb- close ||| p(e|f)=2 ||| 0-0 ||| Equivalence\n"
    b"[VP] ||| do n't ||| do not ||| p(e|f)=1 ||| 0-0\n"
    b"[NP] ||| [NP/NP,1] cat ||| [NP/NP,1] pet ||| p(e|f)=1 ||| 0-0\n"
    b"[NN] ||| caf \\ xc3 \\ xa9 ||| coffee shop ||| p(e|f)=1 ||| 0-0\n"
    b"[NN] ||| summary ||| r\\xc3\\xa9sum ||| p(e|f)=1 ||| 0-0\n"
    b"noise\n"
)
TABLE = gzip.compress(b"0.5\na b\nc d\n0.01\na b\ne f\n0.5\na\nc d\n")


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(name, member):
    content, entry = io.BytesIO(), tarfile.TarInfo(f"wikianswers-paraphrases-1.0/{name}")
    entry.size = len(member)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


def test_ppdb_arrives_after_retries_and_only_once(prepared, server):
    server.files["ppdb.gz"], server.failures["ppdb.gz"] = PPDB, 1
    corpus = Ppdb(url=f"{server.url}/ppdb.gz", sha256=sha256(PPDB), **AUTO)
    data = prepared(corpus)
    assert data.pairs == [(", the end", "the -lrb- close"), ("do n't", "do not")]
    assert data.stats["dropped"] == {
        "duplicate": 1,
        "rule with a slot": 1,
        "garbled escape": 2,
        "not a PPDB rule": 1,
    }
    assert data.stats["checksums"] == {"ppdb.gz": sha256(PPDB)}
    assert prepared(corpus) == data
    assert len(server.requests) == 2


def test_a_wrong_checksum_is_refused(prepared, server, write, tmp_path):
    server.files["ppdb.gz"] = PPDB
    with pytest.raises(DpageError, match=f"could not download .*its SHA-256 is {sha256(PPDB)}"):
        prepared(Ppdb(url=f"{server.url}/ppdb.gz", sha256="0" * 64))
    assert not list(tmp_path.glob("downloads/*.gz"))
    with pytest.raises(DpageError, match=f"its SHA-256 is {sha256(PPDB)}"):
        prepared(Ppdb(path=str(write("ppdb.gz", PPDB)), sha256="0" * 64))


def test_following_a_failed_downloads_advice_works(prepared, server, write):
    corpus = Ppdb(url=f"{server.url}/ppdb.gz", **AUTO)
    with pytest.raises(DpageError, match=r"could not download .*404") as fault:
        prepared(corpus)
    write(str(fault.value).partition("put it at ")[2].partition(", or set")[0], PPDB)
    assert len(prepared(corpus).pairs) == 2


def test_parallel_jobs_share_one_download(server, tmp_path):
    server.files["a"] = b"content"
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(fetch, [f"{server.url}/a"] * 4, [tmp_path] * 4))
    assert [path.read_bytes() for path in paths] == [b"content"]
    assert server.requests == ["a"]


def test_paralex(prepared, server, write):
    lines = b"who be he ?\twho he ?\t0-0 2-1\nwho he ?\twho be he ?\t0-0\nalone\n"
    server.files["p.tar.gz"] = archive = tarred("word_alignments.txt", lines)
    data = prepared(Paralex(url=f"{server.url}/p.tar.gz", **AUTO))
    assert data.pairs == [("who be he ?", "who he ?"), ("who he ?", "who be he ?")]
    assert data.stats["dropped"] == {"no target": 1}
    assert prepared(Paralex(path=str(write("unpacked.txt", lines)), **AUTO)).pairs == data.pairs
    for content, message in (archive[:60], "cut-off"), (tarred("other", b""), "holds no word_al"):
        with pytest.raises(DpageError, match=message):
            prepared(Paralex(path=str(write("p.tar.gz", content))))


@pytest.mark.parametrize(("name", "count"), [("ppdb", 2), ("wikianswers", 3)])
def test_prakash_pools_its_files(prepared, server, write, tmp_path, name, count):
    remote = Prakash(corpus=name, url=server.url, **AUTO)
    for file in remote.file_names():
        server.files[file] = write(file, f"{file}\n").read_bytes()
    data = prepared(remote)
    assert len(data.pairs) == count
    assert all(source.replace("source", "target") == target for source, target in data.pairs)
    local = Prakash(corpus=name, path=str(tmp_path), **AUTO)
    assert prepared(local) == data
    assert len(local.local_files()) == 2 * count


def test_meteor_from_a_wheel_or_a_table(prepared, write):
    settings = {"sha256": sha256(TABLE), "min_probability": 0.05, "min_words": 2, **AUTO}
    wheel = write("a.whl", zipped({METEOR_TABLE: TABLE}))
    data = prepared(Meteor(path=str(wheel), **settings))
    assert data.pairs == [("a b", "c d")]
    assert data.stats["dropped"] == {"probability too low": 1, "too few words": 1}
    assert prepared(Meteor(path=str(write("paraphrase-en.gz", TABLE)), **settings)) == data
    with pytest.raises(DpageError, match="its SHA-256"):
        prepared(Meteor(path=str(wheel)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "0.5\na\nb\nc\nd\ne\n", "line 4: not a probability"),
        ("a.txt", "0.5\na\n", "cut off"),
        ("a.whl", "not a zip", "damaged archive"),
        ("a.whl", zipped({}), "holds no pycocoevalcap/"),
    ],
)
def test_damaged_meteor(prepared, write, name, content, message):
    with pytest.raises(DpageError, match=message):
        prepared(Meteor(path=str(write(name, content)), sha256=None))


@pytest.mark.slow
def test_pip_fetches_a_wheel_once_or_says_where_to_put_it(write, tmp_path, monkeypatch):
    info = {
        "a_b-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: a-b\nVersion: 1\n",
        "a_b-1.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
    offered = write("index/a_b-1-py3-none-any.whl", zipped(info))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(offered.parent))
    downloads = tmp_path / "downloads"
    assert fetch_wheel("a-b==1", downloads).read_bytes() == offered.read_bytes()
    (downloads / offered.name).write_bytes(offered.read_bytes()[:-30])
    assert fetch_wheel("a-b==1", downloads).read_bytes() == offered.read_bytes()
    offered.unlink()
    assert fetch_wheel("a-b==1", downloads) == downloads / offered.name
    with pytest.raises(DpageError, match=f"could not download a-b==2 .* put it in {downloads}"):
        fetch_wheel("a-b==2", downloads)


def write_translation(write, name, verses):
    text, starts, ends = "", {}, {}
    for number, verse in enumerate(verses, 1001001):
        starts[number], ends[number] = len(text), len(text + verse)
        text += verse + " "
    module = f'bible = Bible(Version.X, """{text[:-1]}""", {starts}, {ends}, {{Book.Y: 1}})'
    files = {f"pythonbible_{name}/plain_text_readers_bible.py": module}
    write(f"downloads/pythonbible_{name}-0.0.2-py3-none-any.whl", zipped(files))


def test_bible_is_split_by_verse_and_labelled_by_target(prepared, write):
    names = ["ylt", "asv", "web"]
    for name in names:
        odd = [rf"Two verses\\1:2\\run {name}", "The same words.", f"Short {name}"]
        write_translation(write, name, odd + [f"Verse {n} isn`t {name}" for n in range(10)])
    data = prepared(Bible(translations=names, test=3, valid=2))
    assert data.stats["pairs"] == {"train": 30, "valid": 12, "test": 18}
    assert data.stats["dropped"] == {
        "same wording in both translations": 6,
        "too few or too many words": 6,
    }
    assert data.stats["labels"] == names
    assert ("Verse 9 isn't ylt", "Verse 9 isn't asv") in data.pairs
    verses = []
    for split, labels in data.labels.items():
        pairs = getattr(data, split)
        assert [names[label] for label in labels] == [target[-3:] for _, target in pairs]
        verses += {source.split()[1] for source, _ in pairs}
    assert sorted(verses) == list("0123456789")


def test_real_ppdb_lines(prepared, samples):
    data = prepared(Ppdb(path=str(samples / "ppdb-2.0-excerpt.txt"), **AUTO))
    assert data.stats["read"] == 100
    assert set(data.stats["dropped"]) <= {"duplicate"}
    phrases = prepared(PairFile(path=str(samples / "ppdb-phrases.tsv"), split="pairs"))
    assert phrases.stats["read"] == 998


def test_preparing_imports_nothing_heavy():
    code = "import sys, dpage.data.prepare; print({'torch', 'pandas', 'pooch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
