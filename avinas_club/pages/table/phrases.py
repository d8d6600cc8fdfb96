"""Every text that the page's script shows. It is handed over translated, so there is one catalogue."""

from functools import lru_cache

from django.utils import translation
from django.utils.translation import gettext, gettext_noop, ngettext

from avinas_club.pages.sheet import words

ENTERING: dict[str, words.Phrase] = {
    "the_sheet": gettext_noop("The sheet"),
    "hand_number": gettext_noop("Hand %(number)s"),
    "deals": gettext_noop("%(name)s deals"),
    "deals_for_dummy": gettext_noop("%(name)s deals for Jonelis"),
    "who_declared": gettext_noop("Who declared?"),
    "passed": gettext_noop("Everyone passed"),
    "declared": gettext_noop("%(name)s declared"),
    "how_many_sevens": gettext_noop("How many sevens were shown?"),
    "sevens": lambda n: ngettext("%(n)s seven", "%(n)s sevens", n),
    "no_sevens": gettext_noop("None: an auction"),
    "auction": gettext_noop("no sevens"),
    "knock": gettext_noop("Knocked"),
    "counter": gettext_noop("Counter-knocked"),
    "did_they_win": gettext_noop("Did they take 61 points?"),
    "took_every_trick": gettext_noop("Did they take every trick?"),
    "declarers_won": gettext_noop("Declarers won"),
    "declarers_lost": gettext_noop("Declarers lost"),
    "losers_points_declarers": gettext_noop("Losers’ points when play stopped?"),
    "losers_points_at_61": gettext_noop("Losers’ points when a side had 61?"),
    "margin_normal": gettext_noop("31 or more"),
    "margin_under_31": gettext_noop("2 to 30"),
    "margin_no_points": gettext_noop("No points"),
    "false_bid": gettext_noop("False bid"),
    "back": gettext_noop("Back"),
    "cancel": gettext_noop("Cancel"),
    "undo": gettext_noop("Undo"),
    "undone": gettext_noop("Hand %(number)s is undone"),
    "saved_add": gettext_noop("Hand %(number)s is inserted"),
    "saved_correct": gettext_noop("Hand %(number)s is corrected"),
    "saved_remove": gettext_noop("Hand %(number)s is removed"),
    "put_back": gettext_noop("Put it back"),
    "stay_awake": gettext_noop("Keep the screen on"),
    "no_hands_yet": gettext_noop("No hands yet"),
}

COUNTING: dict[str, words.Phrase] = {
    "exact_points": gettext_noop("Count the points"),
    "tap_the_cards": gettext_noop("Tap the cards taken, or type the points"),
    "whose_cards": gettext_noop("Whose cards"),
    "points_of": gettext_noop("Points: %(names)s"),
    "card_back": gettext_noop("Take back the last card"),
    "card_A": gettext_noop("Ace"),
    "card_T": gettext_noop("Ten"),
    "card_K": gettext_noop("King"),
    "card_Q": gettext_noop("Queen"),
    "card_J": gettext_noop("Jack"),
    "points_needed": gettext_noop("Count or type the declarers’ points."),
    "defenders_needed": gettext_noop("Now the defenders’ points: play may have stopped early."),
    "impossible_points": gettext_noop("No cards add up to %(points)s."),
    "impossible_together": gettext_noop("The two sides cannot have %(points)s together."),
}

CHANGING: dict[str, words.Phrase] = {
    "hands": gettext_noop("Hands so far"),
    "hands_overruled": gettext_noop("A ruling or a paper result stands in place of these hands."),
    "change": gettext_noop("Change"),
    "correct_it": gettext_noop("Correct this hand"),
    "insert_before": gettext_noop("Insert a hand before it"),
    "remove_it": gettext_noop("Remove this hand"),
    "sheet_would_be": gettext_noop("The sheet would look like this"),
    "was": gettext_noop("As written"),
    "will_be": gettext_noop("To be written"),
    "to_remove": gettext_noop("To be removed"),
    "would_reopen": gettext_noop("The match would go on."),
    "would_not_count": lambda n: ngettext(
        "The match would end earlier, and %(n)s hand would not count.",
        "The match would end earlier, and %(n)s hands would not count.",
        n,
    ),
    "save_change": gettext_noop("Save the change"),
}

SEATING: dict[str, words.Phrase] = {
    "against": gettext_noop("%(a)s against %(b)s"),
    "who_plays": gettext_noop("Who is playing?"),
    "tap_names": gettext_noop("Tap two, three or four names, going clockwise round the table."),
    "type_names": gettext_noop("Type two, three or four names. A lone player against two has Jonelis."),
    "mend_names": gettext_noop(
        "Tap a name to free its seat, then seat people as they sit. Every hand is kept."
    ),
    "side_a": gettext_noop("One side"),
    "side_b": gettext_noop("The other side"),
    "player": gettext_noop("Player"),
    "partner": gettext_noop("Partner"),
    "next_name_here": gettext_noop("The next name goes here"),
    "empty_seat": gettext_noop("Empty seat"),
    "unseat": gettext_noop("%(name)s: free this seat"),
    "find_name": gettext_noop("Find a name, or type a guest’s"),
    "more_names": gettext_noop("There are more names. Type a few letters to find one."),
    "add_guest": gettext_noop("Add a guest: %(name)s"),
    "who_deals_first": gettext_noop("Who deals first?"),
    "only_two": gettext_noop("Only two are playing"),
    "only_three": gettext_noop("Three are playing, with Jonelis"),
    "start": gettext_noop("Start the match"),
    "seats_and_dealer": gettext_noop("Seats and first dealer"),
    "friendly_instead": gettext_noop("Play a friendly instead"),
    "house_rules": gettext_noop("House rules"),
    "target_marks": gettext_noop("Marks that end the match"),
    "stake_fixed": gettext_noop("Stake on a match"),
    "stake_per_ram": gettext_noop("Stake on each ram"),
    "new_match_here": gettext_noop("A new match at this table:"),
    "open_match": gettext_noop("Open it"),
}

ENDING: dict[str, words.Phrase] = {
    "time_called": gettext_noop("Time has been called."),
    "finish_the_hand": gettext_noop("Enter the hand in play, then end the match."),
    "end_match": gettext_noop("End the match"),
    "abandon": gettext_noop("Abandon the match"),
    "abandon_question": gettext_noop("Abandon this match? It will count nowhere."),
    "match_over": gettext_noop("The match is over"),
    "stake": gettext_noop("To be paid by %(names)s: %(amount)s"),
    "cat_custom": gettext_noop("By custom, a cat ends the day’s play. That is up to you."),
    "is_it_right": gettext_noop("Do both sides agree with the result?"),
    "confirm": gettext_noop("We agree"),
    "confirmed": gettext_noop("Agreed"),
    "both_confirmed": gettext_noop("The result is confirmed."),
    "dispute": gettext_noop("We dispute it"),
    "what_is_wrong": gettext_noop("What is wrong with the result?"),
    "dispute_note": gettext_noop("A note for the organiser"),
    "send_dispute": gettext_noop("Send to the organiser"),
    "disputed": gettext_noop("Disputed by %(names)s. Correct the sheet, or call the organiser."),
    "rematch": gettext_noop("Play again"),
    "other_players": gettext_noop("Other players"),
    "locked": gettext_noop("The organiser has locked this match."),
    "table_closed": gettext_noop("The organiser has closed this table."),
}

SENDING: dict[str, words.Phrase] = {
    "all_sent": gettext_noop("Everything is sent"),
    "waiting": lambda n: ngettext("%(n)s waiting to be sent", "%(n)s waiting to be sent", n),
    "server_failed": gettext_noop("Server trouble."),
    "no_signal": gettext_noop("No signal."),
    "not_sent": gettext_noop("not sent yet"),
    "kept_on_phone": gettext_noop("Kept on this phone only"),
    "storage_fails": gettext_noop("This browser is not saving anything. Keep the page open."),
    "entry_add": gettext_noop("Hand %(number)s:"),
    "entry_insert": gettext_noop("Insert as hand %(number)s:"),
    "entry_correct": gettext_noop("Correct hand %(number)s:"),
    "entry_remove": gettext_noop("Remove hand %(number)s:"),
    "entry_start": gettext_noop("Start: %(match)s."),
    "entry_mend": gettext_noop("Change the seats: %(match)s."),
    "entry_guest": gettext_noop("Add a guest: %(name)s"),
    "entry_end": gettext_noop("End the match"),
    "entry_resume": gettext_noop("Go on with the match"),
    "entry_void": gettext_noop("Abandon the match"),
    "entry_confirm": gettext_noop("Agreed by %(names)s."),
    "entry_dispute": gettext_noop("Disputed by %(names)s."),
    "not_taken": gettext_noop("Not accepted."),
    "kept_here": gettext_noop(
        "It is kept on this phone and will be tried again. Ask the organiser to check if the sheet has it already."
    ),
    "try_again": gettext_noop("Try again"),
    "understood": gettext_noop("Understood"),
    "discard": gettext_noop("Discard"),
    "discard_question": gettext_noop("Discard this for good? %(entry)s"),
    "discard_match_question": gettext_noop("Discard this match and its hands for good? %(entry)s"),
    "key_replaced_table": gettext_noop(
        "This table’s card has been replaced. Scan the new one with this phone, and what waits will be sent."
    ),
    "key_replaced_match": gettext_noop(
        "This link has been replaced. Open the new one on this phone, and what waits will be sent."
    ),
    "signed_out": gettext_noop("You have been signed out. Sign in again, and what waits will be sent."),
    "already_entered": gettext_noop("Another phone has already entered this hand"),
    "same_hand": gettext_noop("Yes, it is the same hand"),
    "new_hand": gettext_noop("This was a new hand"),
    "phones_disagree": gettext_noop("Two phones disagree. Which is right?"),
    "on_the_sheet": gettext_noop("From another phone"),
    "on_this_phone": gettext_noop("From this phone"),
    "hand_is_gone": gettext_noop("The sheet has no hand in this place now."),
    "keep_theirs": gettext_noop("The other phone is right"),
    "keep_mine": gettext_noop("This phone is right"),
    "keep_both": gettext_noop("Both hands were played"),
    "add_mine": gettext_noop("Put this hand on the sheet"),
    "table_busy": gettext_noop("Another phone has started a match here"),
    "same_match": gettext_noop("It is the same match"),
    "another_match": gettext_noop("Ours is another match: send it after that one"),
}

PHRASES = words.PHRASES | ENTERING | COUNTING | CHANGING | SEATING | ENDING | SENDING
# Between them these have every plural form of both languages.
PLURAL_SAMPLES = (1, 2, 10)


@lru_cache
def phrases_in(language: str) -> dict[str, str | list[str]]:
    with translation.override(language):
        return {
            name: gettext(phrase) if isinstance(phrase, str) else [phrase(n) for n in PLURAL_SAMPLES]
            for name, phrase in PHRASES.items()
        }
