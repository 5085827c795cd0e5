import pytest
import yaml
from improvised import improvised
from scripted import scripted

from dpage.errors import DpageError

# The lines that start with + are those that augmenting adds.
NLU = """\
version: "3.1"
# Trains 🚆
nlu:
- intent: book   # the main one
  examples: |
    - go from [Leeds]{"entity": "town", "role": "start"} to [York](town)
+    - go from [Leeds]{"entity": "town", "role": "start"} to [York](town) today

    - book a seat: any
+    - book a seat: any today
  # more to come
- synonym: York
  examples: |
    - old York
- lookup: town
  examples: |
    - Leeds
- intent: empty
  examples: |
- intent: thank
  examples:
  - text: |
      many thanks
    metadata:
      sentiment: &mood glad
+  - text: "many thanks today"
+    metadata:
+      sentiment:  glad

  # a comment between two
  - text: cheers mate  # British
+  - text: "cheers mate today"  # British
  - much obliged
+  - "much obliged today"
- examples: |-
    - see you
+    - see you today
  intent: leave
- intent: greet
  examples: |
    - good morning
+    - good morning today"""


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_examples_are_added_and_all_else_keeps_its_bytes(augment_file, start, end, checked):
    lines = NLU.split("\n")
    old = start + end.join(line for line in lines if not line.startswith("+"))
    model = improvised(lambda text, _: [f"{text} today"], checked=checked)
    new = augment_file("nlu.yml", old, model, column=None)
    assert new == start + end.join(line.removeprefix("+") for line in lines)
    assert len(yaml.safe_load(new)["nlu"]) == 7


def intents(**examples):
    return "nlu:\n" + "".join(
        f"- intent: {name}\n  examples: |\n    - {text}\n" for name, text in examples.items()
    )


@pytest.mark.parametrize(
    ("rewrite", "label"),
    [("Send money to Ann", None), ("lost\u2028it", None), ("sending money", "intent")],
    ids=["another example without its annotation", "a line break to YAML", "another intent"],
)
def test_a_rewrite_that_would_harm_the_file_is_dropped(augment_file, rewrite, label):
    old = intents(lost="lost card", pay="send money to [Ann](name)")
    new = augment_file("nlu.yaml", old, scripted({"lost card": [rewrite]}), None, label)
    assert new.startswith(intents(lost="lost card") + "- intent: pay")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not Rasa's training data"),
        ("stories:\n- story: a\n", "not Rasa's training data"),
        ("nlu:\n- intent: a\n\texamples: |\n", "line 3: not valid YAML"),
        ("nlu:\n- intent: \x07\n", "line 2: not valid YAML"),
        ("nlu:\n- intent: a\n  examples: [b, c]\n", r"line 3: write these as `examples: \|`"),
        ("nlu:\n- intent: a\n  examples:\n  - time: now\n", "line 4: write these as"),
    ],
)
def test_a_bad_file_is_named_with_its_line(augment_file, content, message):
    with pytest.raises(DpageError, match=f"nlu.yml.*{message}"):
        augment_file("nlu.yml", content, column=None)


def test_only_rasas_files_need_no_column(augment_file):
    with pytest.raises(DpageError, match=r"t\.csv: name the column .* --column"):
        augment_file("t.csv", "text\nred\n", column=None)
