"""A Hypothesis strategy for one person's markup in every layer, small enough that two collide."""

from hypothesis import strategies as st

from nermodels.facts import Fact
from nermodels.markup import facts_to_markup
from nermodels.spans import Span

spans = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 3),
    st.integers(1, 3),
    st.sampled_from("ab"),
)


@st.composite
def markups(draw):
    own = draw(st.lists(spans, unique=True, max_size=5))
    facts = [Fact(label=each) for each in draw(st.sets(st.sampled_from("ab"), max_size=1))]
    for span in own:
        facts += [Fact(span), Fact(span, draw(st.sampled_from([None, "s=1", "s=2"])))]
        facts.append(Fact(span, code=draw(st.sampled_from([None, "R50", "R51"]))))
        if (tail := draw(st.sampled_from(own))) != span:
            facts.append(Fact(span, draw(st.sampled_from("rq")), tail))
    return facts_to_markup(facts)
