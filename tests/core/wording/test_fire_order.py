from trailtext.wording.lines import LEFT_OUT, Line, Rank, fit


def test_a_farther_fire_is_not_named_in_place_of_a_nearer_one_with_a_longer_name():
    lines = [
        Line(Rank.ANSWER, ["Alder Fire 2mi N."], "vital", names_fire=True),
        Line(Rank.MORE, ["Blue Button Meadow Complex 5mi E."], names_fire=True),
        Line(Rank.MORE, ["Elk Fire 9mi S."], names_fire=True),
        Line(Rank.TALLY, [f"+{LEFT_OUT} more."], "always", tally=3),
    ]
    assert fit(lines, 45, satellite=False) == "Alder Fire 2mi N. +2 more."
    assert fit(lines, 70, satellite=False).endswith("5mi E. Elk Fire 9mi S.")
