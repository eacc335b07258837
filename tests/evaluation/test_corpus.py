import pytest

from paraph.errors import BadInput
from paraph.evaluation.corpus import find_corpora


def lay_out(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def listing(*paths):
    return {
        corpus.name: {
            writer.name: [[file.name for file in side] for side in writer[1:]]
            for writer in corpus.writers
        }
        for corpus in find_corpora(paths)
    }


def test_every_layout_is_found(tmp_path):
    lay_out(tmp_path, "a/ann/Genuine/10.png", "a/ann/Genuine/2.png", "a/ann/forged/1.png")
    lay_out(tmp_path, "a/README.md", "a/ann/Genuine/Thumbs.db", "b/bob/1.png", "b/bob/.DS_Store")
    a, b = {"ann": [["2.png", "10.png"], ["1.png"]]}, {"bob": [["1.png"], []]}
    assert listing(tmp_path) == {"a": a, "b": b}
    assert listing(tmp_path / "b", tmp_path / "b") == {"b": b}
    assert listing(tmp_path / "a" / "ann") == {"ann": a}


def test_corpora_of_one_name_are_told_apart(tmp_path):
    lay_out(tmp_path, "train/c/w/genuine/1.png", "test/c/w/genuine/1.png", "test/d/w/genuine/1.png")
    assert list(listing(tmp_path)) == ["test/c", "d", "train/c"]


def test_a_table_is_a_corpus(tmp_path):
    (tmp_path / "t.csv").write_text("person,label,a\nann,genuine,1\nann,forged,2\nann,forged,3\n")
    ((name, [writer]),) = find_corpora([tmp_path / "t.csv"])
    assert (name, writer.name, len(writer.genuine), len(writer.forged)) == ("t.csv", "ann", 1, 2)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "Cannot read .*missing"),
        ("flat", "holds no signatures"),
        ("flat/1.csv", "1.csv: "),
    ],
)
def test_a_wrong_place_is_named(tmp_path, name, message):
    lay_out(tmp_path, "flat/1.csv")
    with pytest.raises(BadInput, match=message):
        find_corpora([tmp_path / name])
