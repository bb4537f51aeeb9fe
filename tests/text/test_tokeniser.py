import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.downloads.fetch import fetch
from harness.downloads.pins import POLARITY
from harness.parallel import processes
from harness.text.documents import Documents
from harness.text.rules import NO_RULES
from harness.text.tokeniser import tokenise


def spelled(text):
    return " | ".join(" ".join(words) for words in tokenise([text])[0].lines(0))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", ""),
        ("It's GOOD, isn't it? Yes!", "it's good , isn't it ? | yes !"),
        ('He said "Go." Then (why?) left', 'he said " go . " | then ( why ? ) | left'),
        ("Worth 3.5/10... writer/director", "worth 3 . 5/10 . . . | writer/director"),
        ("“Don’t” wait… cafe\u0301", '" don\'t " wait . . . | café'),
        ("Tom &amp; Jerry&#39;s&nbsp;day &lt;3 &notes; a", "tom & jerry's day <3 &notes ; a"),
        ("See http://a.b/c?d=1, or www.e.f.", "see http://a.b/c?d=1 , or www.e.f ."),
        ("one<br /><BR>two\r\nthree\rfour", "one | two | three | four"),
        ("one\x85two\u2028three", "one two three"),
        ("mr . smith ( who ? ) is\nhere .", "mr . smith ( who ? ) is | here ."),
        ("a -LRB- b -RRB-", "a ( b )"),
        ("AC/DC", "ac/dc"),
        ("¡Qué bien! ¿No?", "¡ qué bien ! | ¿ no ?"),
        ("房间很好。WiFi慢！", "房 间 很 好 。 | wifi 慢 ！"),
        ("とても良いゲーム", "と て も 良 い ゲ ー ム"),
        ("อร่อยดี มาก ok", "อ ร่ อ ย ดี ␣ ม า ก ␣ ok"),
        ("👨\u200d👩\u200d👧\u200e", "👨\u200d👩\u200d👧"),
        ("बहुत अच्छा। ठीक", "बहुत अच्छा । | ठीक"),
        ("정말 좋아요", "정말 좋아요"),
        ("late😭😭ok👍🏽❤️🇹🇷", "late 😭 😭 ok 👍🏽 ❤ 🇹🇷"),
        ("İYİ—col·lecció", "iyi — col·lecció"),
        ("The/DT writer/director/NN //SYM\n-LRB-/-LRB- U.S./NNP", "the writer/director / | ( u.s."),
        ("It\tPRP\nis\tVBZ\n.\t.\n\nGood\tJJ\n", "it is . | good"),
    ],
)
def test_tokens_and_sentences(text, tokens):
    assert spelled(text) == tokens


@pytest.mark.parametrize(
    "spellings",
    [
        ["sıkıcı", "SIKICI", "Sıkıcı"],
        ["iyi", "İYİ", "I\u0307yi"],
        ["کیفیت", "كيفيت", "\u200fکیفیت\u200e", "کیـــفیت", "\u202bكيفيت\u202c"],
        ["می\u200cروم", "میروم"],
        ["أَحْسَن", "احسن", "\ufe83\ufea3\ufeb4\ufee6"],
        ["טוֹב", "טוב"],
        ["καλός", "ΚΑΛΟΣ"],
        ["Straße", "STRASSE"],
        ["ещё", "ЕЩЕ"],
        ["frumoși", "frumoşi"],
        ["good", "ＧＯＯＤ", "𝐆𝐨𝐨𝐝", "go\u2060od"],
        ["10", "۱۰", "١٠", "１０"],
        ["ガ", "ｶﾞ"],
    ],
)
def test_one_word_is_one_token(spellings):
    [token] = set(map(spelled, spellings))
    assert " " not in token
    assert {spelled(f"{word}/NN ./.") for word in spellings} == {f"{token} ."}


@pytest.mark.parametrize("words", ["el él", "schon schön", "कम काम", "ㅋ 크", "ดี ดู"])
def test_other_words_stay_apart(words):
    assert len(set(map(spelled, words.split()))) == 2


def test_given_tags_are_kept_and_missing_ones_are_filled_in():
    collection = Documents.of(["the/XX plot/YY is good/ZZ ./.", "the plot"]).collection
    tags = [collection.tags.names[n] for n in collection.tags.ids]
    assert tags == ["XX", "YY", "VBZ", "ZZ", ".", "DT", "NN"]


def test_pang_and_lees_tokens_and_lines_are_unchanged():
    texts = [data.decode() for data in fetch(POLARITY).values()]
    tokens = tokenise(texts)[0]
    for number, text in enumerate(texts):
        assert tokens.lines(number) == [line.split() for line in text.split("\n") if line.strip()]


pieces = st.sampled_from(
    ["a", "B", " ", ".", "\n", "/NN ", '"', "\t", "&amp;", "\0", "é", "?)", "。"]
)


@given(st.lists(st.lists(pieces).map("".join), min_size=1, max_size=5))
def test_a_texts_tokens_do_not_depend_on_the_other_texts(texts):
    together = tokenise(texts)[0]
    for number, text in enumerate(texts):
        assert together.lines(number) == tokenise([text])[0].lines(0)


@pytest.mark.parametrize("last", ["A plain end. So!", "it/PRP is/VBZ tagged/VBN ./."])
def test_tokens_are_the_same_on_several_cores(monkeypatch, last):
    def spelled(tokens, tags):
        lines = [tokens.lines(number) for number in range(len(texts))]
        return lines, tags and [tags.names[number] for number in tags.ids]

    monkeypatch.setattr(processes, "_CHARACTERS_FOR_A_PROCESS", 1)
    texts = ["", "One film. Two films!\nThree?", "...", "Café, don't", "one more film", last]
    assert len(processes.shares(texts, 3)) == 3
    assert spelled(*tokenise(texts, jobs=3)) == spelled(*tokenise(texts))


def test_texts_are_cut_wherever_python_sees_white_space():
    others = "\x01\x1b\x7f\u180e\u200c"  # they look like it, but are not
    spaces = [c for c in map(chr, range(0x10000)) if c.isspace() and c not in "\n\r"]
    texts = [f"{space}a{space}{space}b{space}" for space in [*spaces, *others]]
    tokens = tokenise(texts, NO_RULES)[0]
    for number, text in enumerate(texts):
        assert tokens.lines(number) == [unicodedata.normalize("NFC", text).split()]
