// The data: the options that name it in a command, and the table that shows how it was read.

const fileName = () =>
  state.name || (/^\s*@relation/im.test(state.data) ? "data.arff" : "data.txt");
const addedValues = () => state.values.split("\n").filter(Boolean);
const valueWords = () => addedValues().flatMap((value) => ["--values", value]);
// `convert` gets these words before any other command does, and refuses what is not for reading.
const optionWords = () =>
  (state.options.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
const dataWords = () => [...optionWords(), "-t", fileName()];
const quoted = (word) => (/^[\w.,=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const commandLine = (words) => ["vspace", ...words].map(quoted).join(" ");

function classWords(attributes) {
  const number = attributes.findIndex(([name]) => name === state.label) + 1;
  // A name such as "first" would mean another column.
  return number ? ["-c", /^(first|last|\d+)$/.test(state.label) ? `${number}` : state.label] : [];
}

function withData([command, ...rest]) {
  const words = [command, ...dataWords(), ...valueWords()];
  words.push(...classWords(table?.attributes ?? []));
  if (table?.needsPositive) words.push("--positive", table.positive);
  if (state.language !== BLANK.language) words.push("--language", state.language);
  if (state.taxonomy) words.push("--taxonomy", state.taxonomy);
  return [...words, ...rest];
}

function run(words, label, wanted) {
  const files = { [fileName()]: state.data, "answer.txt": state.answer };
  return python.ask("command", { words, files, wanted }, label);
}

function messages(text) {
  const lines = new Set(
    text.split("\n").filter((line) => line && !line.endsWith("bundled example.")),
  );
  return [...lines].map((line) =>
    element(
      "p",
      { className: line.startsWith("note: ") ? "note" : "problem" },
      line.replace(/^(note|error): /, ""),
    ),
  );
}

const isFirst = () =>
  state.name === settings.first.name &&
  isBundled(state) &&
  ["label", "positive", "values", "options", "taxonomy", "language"].every(
    (key) => state[key] === BLANK[key],
  );

// One reading at a time, and only when something has changed.
function readData() {
  const key = () =>
    JSON.stringify(["name", "data", "label", "positive", "values", "options"].map((k) => state[k]));
  reading = reading.then(async () => {
    while (tableKey !== key()) {
      const wanted = key();
      const [found, said] = await readTable().catch((error) => [undefined, error.message]);
      table = found ?? null;
      tableKey = found === undefined ? null : wanted;
      $("reading").replaceChildren(...messages(said === $("failure").textContent ? "" : said));
      showTable();
      if (found === undefined) throw new Error(said);
    }
  });
  const mine = reading;
  reading = reading.catch(() => {});
  return mine;
}

async function readTable() {
  if (isFirst()) return [settings.first.table, ""];
  const convert = (words) =>
    run(["convert", ...dataWords(), "--format", "json", ...words], "Reading");
  let done = await convert([]);
  if (done.code) return [null, done.err];
  // The choices that were made for one table mean nothing for another.
  const columns = JSON.parse(done.out)
    .attributes.map(([name]) => name)
    .join();
  if (state.columns && state.columns !== columns) {
    Object.assign(state, {
      label: "",
      positive: "",
      values: "",
      taxonomy: "",
      instance: "",
      columns: "",
    });
  }
  if (state.values) done = await convert(valueWords());
  if (done.code) return [null, done.err];
  const { attributes, rows } = JSON.parse(done.out);
  const usual = await python
    .ask("concept", { words: [...dataWords(), ...classWords(attributes)] }, "Reading")
    .catch((error) => {
      if (!error.message.startsWith("vspace.errors")) throw error;
      return { label: state.label || attributes.at(-1)[0] }; // Each view will say what is wrong.
    });
  const classes = valuesOf(attributes.find(([name]) => name === usual.label));
  const positive = classes.includes(state.positive)
    ? state.positive
    : (usual.positive ?? classes[0]);
  const needsPositive = positive !== undefined && positive !== usual.positive;
  return [{ attributes, rows, label: usual.label, positive, needsPositive }, done.err];
}

const valuesOf = (attribute) => (Array.isArray(attribute?.[1]) ? attribute[1] : []);
const columnNames = () => table.attributes.map(([name]) => name);
const choose = (changes) => change({ ...changes, columns: table ? columnNames().join() : "" });

function showTable() {
  $("read").hidden = !table;
  $("added").replaceChildren(
    ...addedValues().map((value) =>
      element("button", {
        textContent: `${value} ×`,
        ariaLabel: `Remove ${value}`,
        onclick: () =>
          change({
            values: addedValues()
              .filter((other) => other !== value)
              .join("\n"),
          }),
      }),
    ),
  );
  if (!table) return;
  const { attributes, rows, label, positive } = table;
  const place = columnNames().indexOf(label);
  const cell = (value, i) =>
    element(
      "td",
      { className: i !== place ? "" : value === positive ? "positive" : "negative" },
      value ?? "?",
    );
  const heading = (a, i) =>
    element(
      "th",
      { className: i === place ? "label" : "", title: valuesOf(a).join(", ") || "numbers" },
      a[0],
    );
  $("table").replaceChildren(
    element(
      "caption",
      {},
      rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length} rows` : "",
    ),
    element("tr", {}, ...attributes.map(heading)),
    ...rows.slice(0, MOST_ROWS).map((row) => element("tr", {}, ...row.map(cell))),
  );
  $("table").caption.hidden = rows.length <= MOST_ROWS;
  fill($("label"), columnNames(), label);
  fill($("positive"), valuesOf(attributes[place]), positive);
  const nominal = attributes.filter((a) => valuesOf(a).length).map(([name]) => name);
  fill($("attribute"), nominal, $("attribute").value);
  showInstance(
    attributes.filter((_, i) => i !== place),
    (rows[0] ?? []).filter((_, i) => i !== place),
  );
}

function showInstance(attributes, firstRow) {
  const chosen = state.instance ? state.instance.split("\n") : firstRow;
  $("instance").replaceChildren(
    ...attributes.map((attribute, i) => {
      const control = valuesOf(attribute).length
        ? fill(element("select"), valuesOf(attribute), chosen[i])
        : element("input", { type: "number", step: "any", value: chosen[i] ?? 0 });
      return element("label", {}, attribute[0], control);
    }),
  );
}

const instance = () => [...$("instance").querySelectorAll("select, input")].map((box) => box.value);
const asCell = (value) => (/[,'"\\]/.test(value) ? `'${value.replace(/['\\]/g, "\\$&")}'` : value);

function instanceWords() {
  const text = instance().map(asCell).join();
  return text.startsWith("-") ? ["--", text] : [text];
}

async function openFile(file) {
  const reader = new FileReader();
  if (file.size <= LARGEST_FILE) {
    await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsText(file));
  }
  if (reader.result !== null && !/[\0\ufffd]/.test(reader.result)) {
    const name = FILE_NAME.test(file.name) ? file.name : "";
    return replaceWork({ ...BLANK, name, data: reader.result, view: state.view });
  }
  const why =
    reader.result === null ? "is past the limit of 5 MB, or cannot be read" : "is not UTF-8 text";
  $("reading").replaceChildren(
    ...messages(`${file.name} ${why}. Copy its cells, and paste them here.`),
  );
}
