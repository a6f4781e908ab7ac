"""Quick presses are all counted, however slow the host is."""

import pytest

from .conftest import both_hosts
from .test_calm import FIRST, held, link


def button(visitor, name):
    return visitor.panel.get_by_role("button", name=name, exact=True)


def looks(visitor, step):
    return visitor.panel.locator(f'g[data-step="{step}"]').evaluate_all(
        "(all) => all.map((g) => g.dataset.look)"
    )


@both_hosts
def test_nine_presses_make_nine_moves_with_no_answer_and_previous_stops_at_the_first(visit):
    visitor = visit(tab="tree", text=FIRST, stage=0)
    held(visitor)
    button(visitor, "Previous").click(force=True)
    assert "Step 1: expand." in visitor.panel.inner_text()
    button(visitor, "Next move").click(click_count=9)
    assert "Step 4: expand." in visitor.panel.inner_text() and link(visitor)["stage"] == "9"
    button(visitor, "Previous").click(click_count=2)
    assert "Step 3: score." in visitor.panel.inner_text()
    button(visitor, "Skip to the end").click()
    assert "stage" not in link(visitor) and visitor.page.locator(":focus").inner_text().startswith(
        "Step through"
    )


def test_a_move_shows_what_the_search_knew_then_and_nothing_later(visit, shipped):
    visitor, nodes = visit(tab="tree", text=FIRST, beam=3, stage=4), shipped.search_tree(FIRST, 3).nodes
    assert set(looks(visitor, 2)) == {"weighed"} and set(looks(visitor, 3)) == {"unborn"}
    assert looks(visitor, 1).count("candidate") == 3 == visitor.panel.locator(".path").count()
    assert visitor.panel.locator('.spots > [data-step="2"]:visible').count() == 0
    button(visitor, "Prune").click()
    kept = [node for node in nodes if node.step == 2 and node.fate != "pruned"]
    assert looks(visitor, 2).count("candidate") == len(kept)
    assert looks(visitor, 1).count("candidate") == len({node.token_ids[0] for node in kept})
    picture = visitor.download("tree", "svg").read_text("utf-8")
    assert FIRST in picture and 'visibility="hidden"' in picture
    visitor.reload()
    assert "Step 2: prune." in visitor.panel.inner_text()


def test_a_move_that_is_made_while_an_answer_is_on_its_way_outlasts_it(visit):
    visitor = visit(tab="tree", text=FIRST, stage=0)
    release = held(visitor)
    visitor.request(gloss="off")
    button(visitor, "Next move").click(click_count=2)
    release()
    assert "Step 1: prune." in visitor.panel.inner_text() and link(visitor)["stage"] == "2"


@pytest.mark.parametrize(
    ("settings", "name", "key"),
    [({"tab": "practice"}, "Take a gradient step", "taken"), ({"tab": "gates", "unit": 3}, "Step →", "step")],
)
def test_three_presses_before_any_answer_are_three_steps(visit, settings, name, key):
    visitor = visit(**settings)
    release = held(visitor)
    button(visitor, name).click(click_count=3)
    release(3)
    assert link(visitor)[key] == "3"
