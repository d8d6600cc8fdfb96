// What the server wrote into the page: see `avinas_club/web/table/given.py`.

export const given = JSON.parse(document.getElementById("given").textContent);
