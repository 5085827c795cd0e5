import pytest
from scripted import scripted

from dpage.augmenting.augmenter import Augmenter
from dpage.augmenting.files import FileAugmentation


@pytest.fixture
def augment_file(tmp_path):
    """Gives the text of the augmented file, with one pattern's rewrites."""

    def augment_file(name, content, model=None, column="text", label=None, **options):
        (tmp_path / name).write_bytes(content.encode())
        run = FileAugmentation(tmp_path / name, tmp_path / f"out-{name}", column, label)
        run.run(Augmenter(model or scripted(), patterns=[1], **options), "model")
        return (tmp_path / f"out-{name}").read_bytes().decode()

    return augment_file
