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
    "amount_to": gettext_noop("%(amount)s to %(names)s"),
    "round": gettext_noop("Round %(number)s"),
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
    "add_other_guest": gettext_noop("None of these. Add a guest: %(name)s"),
    "namesake": gettext_noop("Someone else with this name"),
    "namesake_question": gettext_noop("%(name)s is already on the list. Is this another person?"),
    "someone_else": gettext_noop("Yes, add a guest"),
    "dummy_is_no_guest": gettext_noop("Jonelis is the dummy, and needs no seat. Choose the three who play."),
    "dummy_typed": gettext_noop(
        "Jonelis is the dummy: a lone player’s partner against two, whose hands count double. "
        "If this is a person, add an initial."
    ),
    "whose_hands": gettext_noop("Whose are the hands already entered?"),
    "follow_names": gettext_noop("They go with the names"),
    "follow_names_when": gettext_noop("The right names were tapped. Each keeps their own hands."),
    "follow_seats": gettext_noop("They stay with the seats"),
    "follow_seats_when": gettext_noop("The names were mixed up. The hands pass to whoever now has the seat."),
    "in_play_here": gettext_noop("In play at this table:"),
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
    "time_left": gettext_noop("Time left: %(time)s"),
    "clock_paused": gettext_noop("The clock is paused at %(time)s"),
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
    "last_match": gettext_noop("The last match:"),
    "see_it": gettext_noop("See it"),
    "closed": gettext_noop("The next match has begun. Only the organiser can change this one now."),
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
    "discard_question": gettext_noop("Discard all this for good?"),
    "entry_take_back": gettext_noop("Take back the new match"),
    "sent_after_it": gettext_noop(
        "Yours is kept on this phone, and will be sent once that match has ended or been abandoned."
    ),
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
    "add_mine": gettext_noop("Put this hand on the sheet"),
    "table_busy": gettext_noop("Another phone has started a match here"),
    "same_match": gettext_noop("It is the same match"),
    "hands_count": lambda n: ngettext("%(n)s hand", "%(n)s hands", n),
    "other_rules": gettext_noop(
        "The other phone began with other house rules, to %(target)s marks. "
        "If it is the same match, those will count."
    ),
    "another_match": gettext_noop("Ours is another match: send it after that one"),
}

UNDOING: dict[str, words.Phrase] = {
    "undo_entry": gettext_noop("this entry"),
    "undo_hand": gettext_noop("hand %(number)s"),
    "undo_add": gettext_noop("the insert"),
    "undo_correct": gettext_noop("the correction"),
    "undo_remove": gettext_noop("the removal"),
    "undo_ending": gettext_noop("the ending"),
    "undo_match": gettext_noop("the new match"),
    "undo_question": gettext_noop("Undo %(what)s?"),
    "yes_undo": gettext_noop("Yes, undo"),
    "just_undone": gettext_noop("Hand %(number)s has just been undone. This would be one more."),
    "result_stands": gettext_noop("The match is over, and its result may change."),
    "nothing_entered": gettext_noop("Nothing has been entered in it."),
    "reverted_add": gettext_noop("The inserted hand is taken out"),
    "reverted_correct": gettext_noop("Hand %(number)s is as it was"),
    "reverted_remove": gettext_noop("Hand %(number)s is back"),
}

COMPARING: dict[str, words.Phrase] = {
    "is_sheet_right": gettext_noop("Two phones kept the score. Is this how it was played?"),
    "all_alike": lambda n: ngettext(
        "Both have the same %(n)s hand. It is written once.",
        "Both have the same %(n)s hands. Each is written once.",
        n,
    ),
    "check_the_marked": gettext_noop("Check the hands in yellow: only one phone has them."),
    "from_both": gettext_noop("on both phones"),
    "from_mine": gettext_noop("only on this phone"),
    "from_theirs": gettext_noop("only on the other phone"),
    "sheet_is_right": gettext_noop("Yes, this sheet is right"),
    "not_played": gettext_noop("This hand was not played"),
    "played_twice": gettext_noop("These were two different hands: write both"),
    "same_after_all": gettext_noop("It is the other phone’s hand after all"),
    "left_out": gettext_noop("Left out"),
    "decide_later": gettext_noop("Decide later"),
    "two_sheets": gettext_noop("Two phones’ sheets are still to be compared."),
    "compare": gettext_noop("Compare them"),
}

EVENING: dict[str, words.Phrase] = {
    "evening": gettext_noop("The evening of %(day)s"),
    "owes": gettext_noop("%(losers)s to pay %(winners)s: %(amount)s"),
    "share": gettext_noop("Share as text"),
    "copied": gettext_noop("Copied. Paste it into a message."),
    "forget": gettext_noop("Clear this evening"),
    "forget_question": gettext_noop("Clear the matches of %(day)s from this phone for good?"),
}

PHRASES = words.PHRASES | ENTERING | COUNTING | CHANGING | SEATING | ENDING | SENDING
PHRASES |= UNDOING | COMPARING | EVENING
# Between them these have every plural form of both languages.
PLURAL_SAMPLES = (1, 2, 10)


@lru_cache
def phrases_in(language: str) -> dict[str, str | list[str]]:
    with translation.override(language):
        return {
            name: gettext(phrase) if isinstance(phrase, str) else [phrase(n) for n in PLURAL_SAMPLES]
            for name, phrase in PHRASES.items()
        }
