import pytest

from oracy.language.annotations import without_notes


@pytest.mark.parametrize(
    ("transcript", "said"),
    [
        ("Examiner: Where do you live?\nCandidate: In Rome.", "Where do you live? In Rome."),
        ("A: Really? Speaker 2: Yes.", "Really? Yes."),
        ("I asked the teacher: why? So: no.", "I asked the teacher: why? So: no."),
    ],
)
def test_a_label_of_who_speaks_was_not_said(transcript, said):
    assert without_notes(transcript).split() == said.split()
