// Runs vspace's own commands on Pyodide, away from the page, so that the page never freezes.

const HOME = "/home/pyodide/work";
let pyodide;

const jobs = {
  async start({ runtime, archive }) {
    const { loadPyodide } = await import(runtime + "pyodide.mjs");
    postMessage({ progress: "Loading Python", share: 0.3 });
    pyodide = await loadPyodide({ indexURL: runtime });
    postMessage({ progress: "Starting vspace", share: 0.8 });
    const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
    pyodide.unpackArchive(archive, "zip", { extractDir });
    pyodide.FS.mkdirTree(HOME);
    pyodide.FS.chdir(HOME);
    pyodide.pyimport("vspace.cli.check"); // While the student is still typing.
  },

  // Gives the exit code, what the command printed, and the file that `wanted` names.
  command({ words, files, wanted }) {
    const { FS } = pyodide;
    for (const name of FS.readdir(HOME)) if (FS.isFile(FS.stat(name).mode)) FS.unlink(name);
    for (const [name, text] of Object.entries(files)) FS.writeFile(name, text);
    const [out, err] = [recorder(pyodide.setStdout), recorder(pyodide.setStderr)];
    const code = pyodide.pyimport("vspace.cli.main").run(pyodide.toPy(words));
    const file = wanted && code === 0 ? FS.readFile(wanted, { encoding: "utf8" }) : "";
    return { code, out: out(), err: err(), file };
  },

  // Which class and positive value the library takes for the data that these options name.
  concept({ words }) {
    const data = pyodide.pyimport("vspace.cli.inputs").dataset_from(pyodide.toPy(words));
    return { label: data.class_attribute.name, positive: data.positive };
  },
};

function recorder(setStream) {
  const decoder = new TextDecoder();
  let text = "";
  setStream({
    write(bytes) {
      text += decoder.decode(bytes, { stream: true });
      return bytes.length;
    },
  });
  return () => text;
}

onmessage = async ({ data: { job, details } }) => {
  try {
    postMessage({ result: await jobs[job](details) });
  } catch (error) {
    // The last line of a Python traceback says what went wrong.
    postMessage({
      error: String(error.message ?? error)
        .trim()
        .split("\n")
        .pop(),
    });
  }
};
