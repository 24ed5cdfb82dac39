import pytest

from grantha_carnatic.names.reference import reference_with
from grantha_carnatic.names.strangers import strangers


def test_names_like_no_known_one_are_new_and_of_two_alike_only_the_first():
    names = ["Gomati Viswanathan", "Gomati Visvanath", "P. Ramaraj", "ಮುಳೈವೀಡು ರಂಗಸ್ವಾಮಿ ನಟ್ಟುವನಾರ್"]
    found = strangers(reference_with(), "composer", names)
    assert [each.name for each in found.new] == [names[0], *names[2:]]
    assert found.left == {names[1]: "it is like Gomati Viswanathan"}


@pytest.mark.parametrize(
    ("kind", "name", "why"),
    [
        ("composer", "Tyajaraja", "it is like Tyagaraja"),
        ("composer", "Tiruvaiyaru Tyagaraja", "it is like Tyagaraja"),
        ("composer", "Papanasam Sivam", "it is read as Papanasam Sivan"),
        ("composer", "yaman kalyAN", "it is a raga"),
        ("composer", "Gomati Viswanathan (attributed)", "it may be more or less than a name"),
        ("raga", "yadukula", "it is like Yadukulakambhoji"),
        ("raga", "Kalavati", "it is like Kalavati (mela 16)"),
        ("raga", "Swaati TirunaaL", "it is a composer"),
        ("raga", "Part 1", "it may be more or less than a name"),
        ("tala", "caapu or aadi", "it may be more or less than a name"),
        ("tala", "usually", "it may be more or less than a name"),
    ],
)
def test_a_doubtful_name_is_left_with_its_reason(kind, name, why):
    assert strangers(reference_with(), kind, [name]) == ([], {name: why})
