"""Fills in and sends the forms that a page really has, without a browser."""

import re
from html import unescape
from html.parser import HTMLParser

from django.utils.html import strip_tags


class Form:
    def __init__(self, action):
        self.action = action
        self.values, self.buttons = {}, {}
        # For each list, tick or radio: its values by their labels.
        self.options = {}

    def fill(self, name, value):
        assert name in self.values, f"no field {name}"
        if name in self.options:
            labels = [value] if isinstance(value, str) else value
            self.values[name] = [self._option(name, label) for label in labels]
        else:
            self.values[name] = [str(value)]

    def _option(self, name, wanted):
        options = self.options[name]
        found = (
            [options[wanted]] if wanted in options else [options[each] for each in options if wanted in each]
        )
        assert len(found) == 1, (wanted, list(options))
        return found[0]


class Forms(HTMLParser):
    def __init__(self, html, address):
        super().__init__()
        self.forms, self.address, self.form, self.text, self.choice = [], address, None, "", None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form":
            self.form = Form(attrs.get("action") or self.address)
            self.forms.append(self.form)
        if self.form is None or tag not in ("input", "select", "option", "textarea", "button"):
            return
        self.text = ""
        if tag == "button":
            self.choice = name
        elif tag == "option":
            self.choice = (self.select, attrs["value"])
            if "selected" in attrs or not self.form.values[self.select]:
                self.form.values[self.select] = [attrs["value"]]
        elif name:
            values, self.select = self.form.values.setdefault(name, []), name
            if attrs.get("type") in ("checkbox", "radio"):
                self.choice = (name, attrs.get("value", "on"))
                values += [self.choice[1]] * ("checked" in attrs)
            elif tag == "input":
                values.append(attrs.get("value") or "")

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        text = " ".join(self.text.split())
        if self.form and tag == "button":
            self.form.buttons[text], self.choice = self.choice, None
        elif self.form and tag == "textarea":
            self.form.values[self.select] = [self.text.strip()]
        elif self.form and tag in ("option", "label") and self.choice:
            (name, value), self.choice = self.choice, None
            self.form.options.setdefault(name, {})[text] = value
        elif tag == "form":
            self.form = None


class Page:
    def __init__(self, client, response):
        self.client, self.status, self.html = client, response.status_code, response.content.decode()
        self.response, self.address = response, response.wsgi_request.get_full_path()
        self.text = " ".join(unescape(strip_tags(self.html.replace("<td", " <td"))).split())
        self.forms = Forms(self.html, self.address).forms

    def form(self, button, nth=0):
        found = [form for form in self.forms if button in form.buttons]
        assert found, (button, [list(form.buttons) for form in self.forms])
        return found[nth]

    def offers(self, button):
        return any(button in form.buttons for form in self.forms)

    def press(self, button, nth=0, **fields):
        """Lists, ticks and radios are chosen by a part of their label."""
        form = self.form(button, nth)
        for name, value in fields.items():
            form.fill(name, value)
        named = {form.buttons[button]: ""} if form.buttons[button] else {}
        return Page(self.client, self.client.post(form.action, form.values | named, follow=True))

    def follow(self, text, nth=0):
        links = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', self.html, re.DOTALL)
        address = unescape([href for href, label in links if text in strip_tags(label)][nth])
        return visit(self.client, self.address.split("?")[0] + address if address[0] == "?" else address)

    def reload(self):
        return visit(self.client, self.address)


def visit(client, address):
    page = Page(client, client.get(address, follow=True))
    assert page.status == 200, (page.status, address)
    return page
