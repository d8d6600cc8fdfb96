from math import log, sqrt
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from benchmarks.ratings import raters
from benchmarks.ratings.clubs import simulate
from leagues.ratings import belief, model
from leagues.ratings.model import USUAL_WIDTH, WIDTHS, choose_width, rate
from leagues.ratings.results import Result, Results
from leagues.ratings.scale import shown, win_chance


def rated(results, **options):
    return rate(Results.of(results), **options)


def row_of(ratings, *players):
    first, second = (ratings.players.index(player) for player in (min(players), max(players)))
    return np.flatnonzero((ratings.first == first) & (ratings.second == second)).item()


def random_results(count, days, players="ABCDEFGH", seed=1):
    """Four, three and two players; hands, bare results and draws."""
    random = Random(seed)
    for _ in range(count):
        a1, a2, b1, b2 = random.sample(players, 4)
        a2, b2 = random.choice([(a2, b2), (a2, b2), (a1, b2), (a2, b1), (a1, b1)])
        hands = random.choice([(0, 0), (random.randrange(20), random.randrange(20))])
        yield Result(random.choice(days), a1, a2, b1, b2, random.choice([1, 1, -1, -1, 0]), *hands)


def by_the_book(results, width):
    """The same model in the plainest algebra: a general optimiser and explicit inverses."""
    size = len(results.players)
    mean, covariance = np.zeros(size + 1), np.diag([width**2] * size + [0.25])
    seen, evidence, last_day = np.zeros(size + 1), 0, results.days[0]
    for rows in results.nights:
        covariance += np.diag(seen) * (width / 3) ** 2 * (results.days[rows.start] - last_day) / 365.25
        seen[results.seats[rows]], last_day = 1, results.days[rows.start]
        design = np.zeros((rows.stop - rows.start, size + 1))
        for line, seats in zip(design, results.seats[rows], strict=True):
            for side, sign in ((set(seats[:2]), 1), (set(seats[2:]), -1)):
                line[list(side)] = sign / len(side)
                line[-1] += sign * (len(side) == 1)
        wins, losses, slope = results.trials.part(rows)
        design *= slope[:, None]
        precision = np.linalg.inv(covariance)

        def loss(skills, design=design, wins=wins, losses=losses, mean=mean, precision=precision):
            fit = wins @ log_expit(design @ skills) + losses @ log_expit(-design @ skills)
            return (skills - mean) @ precision @ (skills - mean) / 2 - fit

        found = minimize(loss, mean, tol=1e-9)
        mean, chance = found.x, expit(design @ found.x)
        covariance = np.linalg.inv(precision + design.T * ((wins + losses) * chance * (1 - chance)) @ design)
        evidence += np.linalg.slogdet(covariance @ precision)[1] / 2 - found.fun
    centring = np.eye(size) - 1 / size
    return centring @ mean[:-1], centring @ covariance[:-1, :-1] @ centring, evidence


@pytest.mark.parametrize("count", [12, 5 * belief.SMALL_NIGHT], ids=["by match", "by player"])
def test_agrees_with_the_model_worked_by_the_book(count):
    results = Results.of(random_results(count, days=[10, 17, 900]))
    ratings = rate(results)
    mean, covariance, evidence = by_the_book(results, ratings.belief.width)
    sides = (np.eye(8)[ratings.first] + np.eye(8)[ratings.second]) / 2
    assert ratings.above_mean == pytest.approx(sides @ mean, abs=1e-4)
    assert ratings.variance == pytest.approx(np.diag(sides @ covariance @ sides.T), rel=1e-3)
    assert model.marginal_likelihood(results, ratings.belief.width) == pytest.approx(evidence, abs=1e-2)


def test_order_of_entry_changes_not_one_bit():
    results = list(random_results(60, days=range(5)))
    one, another = rated(results), rated(reversed(results))
    assert one.above_mean.tobytes() == another.above_mean.tobytes()
    assert one.variance.tobytes() == another.variance.tobytes()


def test_ids_and_sides_do_not_matter():
    results = list(random_results(60, days=range(5)))
    new = dict(zip("ABCDEFGH", "hgfedcba", strict=True))
    mirrored = [
        Result(r.day, new[r.b2], new[r.b1], new[r.a1], new[r.a2], -r.lead, r.hands_b, r.hands_a)
        for r in results
    ]
    one, another = rated(results), rated(mirrored)
    for old_id, new_id in new.items():
        assert one.above_mean[row_of(one, old_id)] == pytest.approx(
            another.above_mean[row_of(another, new_id)]
        )


def test_a_later_night_leaves_the_history_of_earlier_ones():
    early = list(random_results(30, days=range(3)))
    short = rated(early)
    long = rated([*early, *random_results(30, days=[9], players="ABCDXYZ")])
    before = short.history.after[short.history.subjects == row_of(short, "A")]
    assert long.history.after[long.history.subjects == row_of(long, "A")][:-1] == pytest.approx(before)


def test_hands_outweigh_the_result():
    ratings = rated([Result(1, *"ABCD", lead=1, hands_a=8, hands_b=20)])
    assert ratings.above_mean[row_of(ratings, "A")] < 0 < ratings.above_mean[row_of(ratings, "C")]


def test_a_draw_narrows_the_interval_and_moves_nobody():
    ratings = rated([Result(1, *"ABCD", lead=0)])
    assert ratings.above_mean == pytest.approx(0)
    assert ratings.variance[row_of(ratings, "A")] < USUAL_WIDTH**2 * 3 / 4


def test_the_worth_of_a_hand_is_learnt_from_the_club():
    wins, _, slope = Results.of([Result(1, *"ABCD", 1, 21, 15), Result(1, *"ABCD", -1, 12, 24)] * 2000).trials
    dispersion = (36 + 144) / 72
    assert wins.max() == pytest.approx(21 / dispersion, rel=0.01)
    assert 1 / slope[0] == pytest.approx(9 / dispersion, rel=0.01)


def test_winning_as_often_as_the_deal_allows_is_no_sign_of_skill():
    lucky = Result(1, *"ABCD", 1, hands_a=24, hands_b=16, declared_a=30, declared_b=10, declarers_won=28)
    assert rated([lucky] * 5).above_mean == pytest.approx(0, abs=1e-9)
    against_the_cards = rated([lucky._replace(declared_a=10, declared_b=30, declarers_won=20)])
    assert against_the_cards.above_mean[row_of(against_the_cards, "A")] > 0.05


def test_winners_who_always_take_fewer_hands_do_not_turn_the_scale_over():
    ratings = rated([Result(day, *"ABCD", 1, 5, 9) for day in range(50)])
    assert -3 < ratings.above_mean[row_of(ratings, "A", "B")] < 0


def test_the_edge_of_playing_alone_is_not_taken_for_skill():
    ratings = rated(
        Result(day, lone, lone, *"ABC".replace(lone, ""), lead=1) for day in range(20) for lone in "ABC"
    )
    assert ratings.above_mean == pytest.approx(0, abs=1e-9)
    assert ratings.belief.mean[belief.LONE] > 1


def test_fixed_partners_are_not_told_apart_but_their_pair_is_known():
    ratings = rated(Result(day, *"ABCD", 1 if day % 3 else -1, 18, 16) for day in range(60))
    a, b, pair = row_of(ratings, "A"), row_of(ratings, "B"), row_of(ratings, "A", "B")
    assert ratings.above_mean[a] == pytest.approx(ratings.above_mean[b])
    assert sqrt(ratings.variance[pair]) < sqrt(ratings.variance[a]) / 2
    assert ratings.provisional[a]
    assert not ratings.provisional[pair]


def test_absence_widens_the_interval():
    played = list(random_results(200, days=[0]))
    soon, late = (rated([*played, Result(day, *"BCDE", 1)]) for day in (1, 3653))
    growth = late.variance[row_of(late, "A")] - soon.variance[row_of(soon, "A")]
    assert growth == pytest.approx(10 * (late.belief.width / 3) ** 2 * 7 / 8, rel=0.02)


def test_an_upset_after_a_long_run_converges():
    run = [Result(1, *"AABB", 1)] * 300
    ratings = rated([*run, *[Result(4000, *"AABB", -1)] * 60])
    mean, _, _ = by_the_book(Results.of([*run, *[Result(4000, *"AABB", -1)] * 60]), ratings.belief.width)
    assert ratings.above_mean == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize(("peak", "strength", "chosen"), [(2.4, 9, 2.4), (0.15, 9, 0.15), (0.6, 5, 0.3)])
def test_the_width_moves_only_on_a_clear_case(peak, strength, chosen):
    assert choose_width(lambda width: -strength * log(width / peak) ** 2) == pytest.approx(chosen)


def test_the_width_stays_within_its_range():
    assert choose_width(lambda width: 100 * width) == WIDTHS[-1]
    assert choose_width(lambda width: -100 * width) == WIDTHS[0]


def test_a_simulated_club_is_ranked_and_covered():
    club = simulate(1, tilt=0.3, size=30, matches=500, spread=0.8)
    ratings = rated(club.results)
    alone = ratings.first == ratings.second
    truth = np.array([club.skills[player] for player in ratings.players])
    errors = truth - truth.mean() - ratings.above_mean[alone]
    assert ratings.belief.width > USUAL_WIDTH
    assert np.corrcoef(truth, ratings.above_mean[alone])[0, 1] > 0.7
    assert np.mean(np.abs(errors) < 1.645 * np.sqrt(ratings.variance[alone])) > 0.75


def test_the_benchmark_forecasts_from_earlier_days_with_the_product_s_model():
    *earlier, last = simulate(2, tilt=0.3, size=12, matches=201, spread=1.5).results
    ratings = rated(earlier)
    seats = np.array([[ratings.players.index(player) for player in last[1:5]]])
    ratings.belief.begin_night(7, seats)
    weights = belief.SEAT_WEIGHTS
    variance = weights @ ratings.belief.covariance[np.ix_(seats[0], seats[0])] @ weights
    expected = win_chance(weights @ ratings.belief.mean[seats[0]], variance)
    assert ratings.belief.width != USUAL_WIDTH
    assert raters.model(Results.of([*earlier, last])).chances[-1] == pytest.approx(expected)


def test_over_the_limit_the_latest_players_are_rated():
    ratings = rated([Result(1, *"WXYZ", 1), Result(2, *"ABCZ", 1), Result(3, *"ABCD", 1)], max_players=5)
    assert (ratings.players, ratings.left_out) == (list("ABCDZ"), 1)


def test_no_results_no_ratings():
    assert rated([]).above_mean.size == 0


def test_the_scale():
    assert shown(1, 0.04) == (1673.7, 1616.6, 1730.8)
    assert win_chance(log(3), 0) == pytest.approx(0.75)
    assert win_chance(log(9), 24 / np.pi) == pytest.approx(0.75)
