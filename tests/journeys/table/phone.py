"""A phone at a table, driven as a person would: by what its buttons say."""

from playwright.sync_api import expect


class Phone:
    def __init__(self, page, path):
        self.page = page
        self.taps = 0
        page.goto(path)
        self.wait_for_script()

    def wait_for_script(self):
        self.page.wait_for_selector("#question")

    def reload(self):
        self.page.reload()
        self.wait_for_script()

    def button(self, name, group=None, exact=False):
        within = self.page.get_by_role("group", name=group) if group else self.page
        return within.get_by_role("button", name=name, exact=exact)

    def tap(self, name, group=None, exact=False):
        # Not waiting out the guard against double taps, which has a test of its own.
        self.page.evaluate("document.querySelectorAll('.shield').forEach((shield) => shield.remove())")
        self.button(name, group, exact).click()
        self.taps += 1

    def sevens(self, declarer, count=1, won=True, knock=None):
        self.tap(declarer, exact=True)
        self.tap(f"{count} seven")
        if knock:
            self.tap(knock, exact=True)
        self.tap("Declarers won" if won else "Declarers lost")

    def auction(self, declarer, won=True, margin="31 or more"):
        self.tap(declarer, exact=True)
        self.tap("None: an auction")
        self.tap(margin, "Declarers won" if won else "Declarers lost")

    def sees(self, text, where="#table"):
        expect(self.page.locator(where).first).to_contain_text(text)

    def shows_hands(self, *written):
        expect(self.page.locator(".play-hands .hand strong")).to_have_text(list(written[::-1]))

    def has_sent_everything(self):
        self.sees("Everything is sent", ".bar")

    def lose_signal(self):
        """Pages still load, as from a cache; only the API is out of reach."""
        self.page.context.route("**/api/**", lambda route: route.abort())

    def regain_signal(self):
        self.page.context.unroute_all(behavior="wait")
        self.page.evaluate("window.dispatchEvent(new Event('online'))")
