// Takes in what a table's page at the hall's old address held, and opens the table to send it.

const page = document.getElementById("carried");
const name = `avinas:1:${page.dataset.scope}`;

function joined(there, here) {
  // The old page keeps its queue, in case the address was mistyped, so an entry may be carried again.
  const known = here.carried || [];
  const fresh = there.queue.filter(({ id }) => !known.includes(id) && !here.queue.some((entry) => entry.id === id));
  return {
    ...there,
    ...here,
    queue: [...fresh, ...here.queue],
    carried: [...known, ...fresh.map(({ id }) => id)],
    matches: { ...there.matches, ...here.matches },
    values: { ...there.values, ...here.values },
    own: [...there.own, ...(here.own || [])],
    current: fresh.length && !here.queue.length ? there.current : here.current,
  };
}

try {
  const there = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  localStorage.setItem(name, JSON.stringify(joined(there, JSON.parse(localStorage.getItem(name)) || { queue: [] })));
  location.replace(location.pathname);
} catch (error) {
  page.hidden = false;
}
