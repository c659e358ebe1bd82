import pytest

from files import listed, put, read, refusal

YXT = (
    '<traceFormat><channel name="Y" orientation="-ve"/><channel name="F"/><channel name="X"/>'
    '<channel name="T" units="s"/></traceFormat>'
)


def ink(tmp_path, body, name="a.inkml"):
    return put(tmp_path / name, f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>')


def group(label, body):
    return f'<traceGroup><annotation type="truth">{label}</annotation>{body}</traceGroup>'


def test_the_recommendations_example(tmp_path):
    text = "1125 18432,'23'43,\"7\"-8,3-5,7 -3,6 2,6 8,3 6 T,2 4*T,3 6,3-6 F F"
    x, y = read(ink(tmp_path, f"<trace>{text}</trace>")).samples[0][0].T.tolist()
    assert x == [1125, 1148, 1178, 1211, 1251, 1297, 1349, 1404, 1461, 1521, 1584]
    assert y == [18432, 18475, 18510, 18540, 18567, 18596, 18633, 18676, 18723, 18776, 18823]


def test_hexadecimals_stars_and_odd_spacing(tmp_path):
    path = ink(tmp_path, "<trace>#1F - 2, .5\n1e1, ' 1 *, * !3.,</trace>")
    assert listed(read(path)) == [[[[31, -2], [0.5, 10], [1.5, 10], [2.5, 3]]]]


@pytest.mark.parametrize(
    "body",
    [
        YXT + "<trace>1 9 2 3</trace>",
        f'<definitions><context xml:id="c"><inkSource>{YXT}</inkSource></context>'
        '<context id="d" contextRef="#c"/><trace>7 7</trace></definitions>'
        '<traceGroup contextRef="#d"><trace>1 9 2 3</trace></traceGroup>',
        f'<context>{YXT}</context><context brushRef="#b"/><trace>1 9 2 3</trace>',
    ],
)
def test_channels_are_found_by_name(tmp_path, body):
    assert listed(read(ink(tmp_path, body))) == [[[[2, -1, 3000]]]]


def test_hover_continuation_and_missing_channels(tmp_path):
    body = (
        YXT + '<trace continuation="begin">1 0 2</trace><trace continuation="end">3 0 4</trace>'
        '<trace type="penUp">5 0 6</trace><trace/>'
    )
    assert listed(read(ink(tmp_path, body))) == [[[[2, -1], [4, -3]]]]


def test_symbols_views_and_levels(tmp_path):
    views = '<traceView traceDataRef="1"/><traceView traceDataRef="#0" from="2" to="3"/>'
    nested = '<traceView traceDataRef="g" from="1:4" to="2:1"/>'
    body = (
        '<annotation type="truth"> $a/$ </annotation><annotation type="writer">w</annotation>'
        '<definitions><traceGroup id="g"><trace id="0">0 0,1 1,2 2,3 3</trace>'
        '<trace id="1">8 8,9 9</trace></traceGroup></definitions>'
    ) + group("Segmentation", group("a", views) + group("/", nested))
    symbols = read(ink(tmp_path, body))
    assert listed(symbols) == [[[[1, 1], [2, 2]], [[8, 8], [9, 9]]], [[[3, 3]], [[8, 8]]]]
    assert (symbols.labels.tolist(), symbols.writers.tolist()) == (["a", "/"], ["w", "w"])
    assert read(tmp_path, level="file").labels.tolist() == ["a/"]
    assert "no word groups" in refusal(tmp_path, level="word")


def doubling(levels):
    view = '<traceView traceDataRef="{}"/>'.format
    groups = "".join(f'<traceGroup id="{n + 1}">{view(n) * 2}</traceGroup>' for n in range(levels))
    return f'<definitions><trace id="0">1 1</trace>{groups}</definitions>{view(levels)}'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<trace>1 2, x 3</trace>", "where a number belongs"),
        ("<trace>1 2, 3</trace>", "point 2"),
        ("<trace>'1 '2</trace>", "point 1"),
        ("<trace>1 2", "not well-formed"),
        ('<traceView traceDataRef="9"/>', "not in the file"),
        ('<trace id="0">1 2</trace><traceView traceDataRef="0" to="5"/>', "1 to 5 of 1"),
        ('<traceView id="v" traceDataRef="v"/>', "circle"),
        ('<context id="c" contextRef="c"/><trace>1 2</trace>', "circle"),
        pytest.param("<traceGroup>" * 5000 + "</traceGroup>" * 5000, "nest", id="deep"),
        pytest.param(doubling(15).replace("1 1", "1 1," * 99), "over and over", id="doubling"),
    ],
)
def test_faults(tmp_path, body, cause):
    assert cause in refusal(ink(tmp_path, body))


def test_entities_are_refused_and_a_broken_file_can_be_skipped(tmp_path):
    put(tmp_path / "b.inkml", '<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>')
    put(tmp_path / "c.inkml", "")
    ink(tmp_path, "<trace>1 2</trace>")
    assert "DOCTYPE" in refusal(tmp_path)
    assert len(read(tmp_path, skip_invalid=True)) == 1


def test_real_files(data, caplog):
    samples = data / "samples"
    assert len(read(samples / "inkml-crohme/001-equation001GT.inkml")) == 18
    assert len(read(samples / "inkml-crohme")) == 32 and "no symbols marked" in caplog.text
    assert len(read(samples / "inkml-crohme", level="expression")) == 4
    assert read(samples / "inkml-mathwriting").labels[1] == r"\frac{dP}{d\tau}"
    words = read(samples / "inkml-microsoft/ink2.xml")
    assert words.samples[3][0][:3].tolist() == [[11572, 500], [11606, 467], [11706, 467]]
    assert len(read(samples / "inkml-microsoft/ink2.xml", level="word")) == len(words) == 4


def test_a_doctype_is_refused_however_late_it_comes(tmp_path):
    text = (
        f'<!--{" " * 3_000_000}--><!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>'
    )
    assert "DOCTYPE" in refusal(put(tmp_path / "a.inkml", text))
