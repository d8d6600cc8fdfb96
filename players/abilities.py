"""What a caller can be allowed to do, and what each role is."""

from enum import Flag, auto

from players.models import Role


class Ability(Flag):
    # What a public club shows anyone.
    READ = auto()
    # The club's own settings, players and pairs.
    LOOK_UP = auto()
    # The stakes and notes of a match, and the club's stakes.
    READ_STAKES = auto()
    # History, tables, the reasons for adjustments, and the stakes of seasons and events.
    READ_BOOKS = auto()
    # Enter and correct hands, mend seats, confirm and dispute.
    SCORE = auto()
    # Start a friendly, choose who plays it, void it, and add a guest.
    HOST = auto()
    # Type in a result from paper.
    REPORT = auto()
    # Start any match, seat anyone, add players and pairs.
    KEEP_BOOKS = auto()
    ORGANISE = auto()
    # Correct a locked match without unlocking it. It is for an organiser in person, never for a program.
    OVERRULE = auto()


NOTHING = Ability(0)
PUBLIC = Ability.READ | Ability.LOOK_UP
_VIEWER = PUBLIC | Ability.READ_STAKES | Ability.READ_BOOKS
_SCORER = _VIEWER | Ability.SCORE | Ability.HOST | Ability.REPORT | Ability.KEEP_BOOKS
OF_ROLE: dict[str | None, Ability] = {
    None: NOTHING,
    Role.VIEWER: _VIEWER,
    Role.SCORER: _SCORER,
    Role.ORGANISER: _SCORER | Ability.ORGANISE,
}
