"""Invites as they come out of a chat program, or from someone's fingers."""

import textwrap
from random import Random

import pytest

from protocol.invite import BadInvite, Code, Invite
from tests.second.wire import CROCKFORD, code_of, sha

TABLE = next(t for n in range(999) if {"0", "1"} <= set(code_of(t := sha(bytes(n)))))
CODE = code_of(TABLE)
BROKERS = [
    (),
    ("192.168.1.20:40123",),
    ("invite:1883",),
    ("public", "wss://games-night.example:443/mqtt"),
    ("[fd00::1]:1883", "mqtts://[fd00::2]"),
]
WRAPPINGS = [
    *('"{}"', "'{}'", "“{}”", "‘{}’", "„{}“", "« {} »", "「{}」", "`{}`", "```\n{}\n```"),
    *("<{}>", "({})", "[{}]", "**{}**", "_{}_", "||{}||", "> {}", "{}.", "{}?", '"{}",'),
    *("  {}\r\n", "\ufeff{}", "\u202a{}\u202c", "{}\xa0"),
    *("Invite: {}", "**invite:** {}", "$ scoretaker join {}", "`scoretaker watch\n{}`"),
    "Invite: {0}\nOthers join with: scoretaker join {0}",
]
CHANGES = {
    "lower-cased": str.lower,
    **{f"dashes as U+{ord(d):04X}": lambda t, d=d: t.replace("-", d) for d in "‐‑‒–—−－"},
    **{f"wrapped as {form!r}": form.format for form in WRAPPINGS},
    "broken over lines": lambda text: "\n".join(textwrap.wrap(text, 13)),
    "broken over quoted lines": lambda text: "> " + "\r\n> ".join(textwrap.wrap(text, 13)),
    "with zero-width spaces": "\u200b".join,
    "with soft hyphens": "\xad".join,
    "in full width": lambda text: "".join(chr(ord(c) + 0xFEE0) for c in text),
    "with spaces round each @": lambda text: text.replace("@", " @ "),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_invite_survives_a_chat_program(change):
    for brokers in BROKERS:
        invite = Invite(Code.of(TABLE), brokers)
        assert Invite.parse(CHANGES[change](str(invite))) == invite


@pytest.mark.parametrize(
    ("right", "typed"), [*("0O", "0o", "1l", "1L", "1I", "1i", "- "), ("-", ""), ("-", " -- ")]
)
def test_look_alikes_are_mended_in_the_code_and_nowhere_else(right, typed):
    invite = Invite.parse(CODE.replace(right, typed) + "@localhost:1010")
    assert invite == Invite(Code.of(TABLE), ("localhost:1010",))


def typos(code):
    """Each wrong character, and each swap of neighbours."""
    code = code.replace("-", "")
    wrong = {code[:i] + other + code[i + 1 :] for i in range(20) for other in CROCKFORD}
    swapped = {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(19)}
    return (wrong | swapped) - {code}


def is_refused(text):
    try:
        Invite.parse(text)
    except BadInvite as error:
        assert "copy it again" in str(error)
        return True
    return False


def test_single_typos_get_past_the_ten_check_bits_about_once_in_1024():
    chance = Random(0)
    tried = [typo for _ in range(20) for typo in typos(code_of(chance.randbytes(32)))]
    missed = [typo for typo in tried if not is_refused(typo)]
    assert len(missed) < 2 * len(tried) / 1024
    for typo in missed:  # each is the true code of some other table
        bits = "".join(f"{CROCKFORD.index(character):05b}" for character in typo[:18])
        assert code_of((int(bits, 2) << 6).to_bytes(12)).replace("-", "") == typo


def test_a_character_too_few_too_many_or_from_outside_the_alphabet_is_always_refused():
    code = CODE.replace("-", "")
    for place in range(20):
        assert is_refused(code[:place] + code[place + 1 :])
        assert is_refused(code[: place + 1] + code[place:])
        for stranger in "U#é":
            assert is_refused(code[:place] + stranger + code[place + 1 :])


@pytest.mark.parametrize("text", ["", "@", "@localhost:1883", "join me", CODE + "@" + "a" * 2000])
def test_what_is_no_invite_is_refused(text):
    assert is_refused(text)
