import base64

from markupsafe import Markup

from paraph.reporting import figure, inline, literal, page


def test_a_title_stays_text_and_a_body_stays_markup():
    html = page("<script>", Markup("<p>Hello</p>"))
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
    assert "<p>Hello</p>" in html


def test_a_plot_with_dollars_in_a_name_becomes_a_data_url():
    plot = figure(2, 1)
    plot.suptitle(literal(r"$\nonsense$"))
    kind, data = inline(plot).split(",")
    assert kind == "data:image/png;base64"
    assert base64.b64decode(data).startswith(b"\x89PNG")
