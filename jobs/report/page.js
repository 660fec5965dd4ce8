"use strict";

const [data, search, statusFilter, matches, list, detail] = ["data", "search", "status", "matches", "list", "detail"].map(
  (id) => document.getElementById(id),
);

// `append` makes text nodes of strings, so nothing from the tables is ever parsed as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function statusTag(topic) {
  const tag = element("span", "tag", topic.status);
  tag.dataset.status = topic.status;
  return tag;
}

const valueTag = ([name, value]) => element("span", "tag", name, element("small", "", value));
const row = (side, ...content) => element("div", "row", element("span", "note", side), element("div", "", ...content));
const section = (title, rows) => (rows.length ? [element("h4", "", title), ...rows] : []);

function sentenceRow({ text, score, source }) {
  const fields = source.map(([name, value]) => (name === "title" || name === "date" ? value : `${name}: ${value}`));
  return row(score, element("div", "sentence", text), element("div", "source", fields.join(" · ")));
}

function show({ topic, button }) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const [used, budget] = topic.words;
  const facts = [topic.id, topic.title, `collection ${topic.collection}`, `${used} of ${budget} words`];
  detail.replaceChildren(
    element("h3", "", topic.query),
    element("p", "note", facts.filter(Boolean).join(" · ")),
    element("div", "", statusTag(topic), ...topic.metrics.map(valueTag)),
    ...(topic.reason ? [element("p", "warning", topic.reason)] : []),
    ...section("Summary, with each sentence's score and source", topic.sentences.map(sentenceRow)),
    ...section(
      "Expansion terms by source",
      topic.expansion.map(([source, terms]) => row(source, ...terms.map(valueTag))),
    ),
  );
  detail.scrollTop = 0;
}

const entries = JSON.parse(data.textContent).map((topic) => {
  const heading = element("div", "", element("b", "", topic.id), topic.status === "ok" ? "" : statusTag(topic));
  const button = element("button", "", heading, element("div", "note", topic.query));
  const sentences = topic.sentences.flatMap(({ text, source }) => [text, ...source.map(([, value]) => value)]);
  const terms = topic.expansion.flatMap(([, found]) => found.map(([term]) => term));
  const texts = [topic.id, topic.collection, topic.title, topic.query, topic.reason, ...sentences, ...terms];
  const entry = { topic, button, text: texts.join("\n").toLowerCase() };
  button.addEventListener("click", () => show(entry));
  return entry;
});

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = entries.filter(
    ({ topic, text }) => ["", topic.status].includes(statusFilter.value) && words.every((word) => text.includes(word)),
  );
  list.replaceChildren(...found.map(({ button }) => button));
  matches.textContent = `${found.length} of ${entries.length}`;
  if (found.length) show(found[0]);
  else detail.replaceChildren(element("p", "note", "No topic matches."));
}

for (const name of new Set(entries.map(({ topic }) => topic.status))) statusFilter.add(new Option(name, name));
search.addEventListener("input", filter);
statusFilter.addEventListener("change", filter);
filter();
