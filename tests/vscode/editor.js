// Stands in for VS Code: just enough of its `vscode` module for the extension and the real language client to run.
"use strict";

const { EventEmitter: Emitter } = require("node:events");
const Module = require("node:module");
const { fileURLToPath, pathToFileURL } = require("node:url");

const disposable = { dispose() {} };

/** What the extension has done. `news` emits "error message" and "diagnostics". */
const editor = { settings: {}, documents: [], commands: new Map(), providers: {}, news: new Emitter() };

/** An object in which each member that is not given is made on demand. */
const filled = (members, make) => new Proxy(members, { get: (all, name) => (all[name] ??= make(name)) });
const ignoring = (members) => filled(members, () => () => disposable);

class Uri {
  scheme = "file";
  constructor(fsPath) {
    this.fsPath = fsPath;
  }
  static parse = (text) => new Uri(fileURLToPath(text));
  toString = () => pathToFileURL(this.fsPath).href;
}

class Range {
  constructor(line, character, endLine, endCharacter) {
    this.start = { line, character };
    this.end = { line: endLine, character: endCharacter };
  }
}

class Diagnostic {
  constructor(range, message) {
    Object.assign(this, { range, message });
  }
}

class EventEmitter {
  event = () => disposable;
  fire() {}
  dispose() {}
}

class CancellationTokenSource {
  token = ignoring({ isCancellationRequested: false });
  cancel() {}
}

const diagnostics = ignoring({ set: (uri, list) => editor.news.emit("diagnostics", uri.fsPath, list) });

const vscode = filled(
  {
    __esModule: true,
    version: "1.82.0",
    env: { appName: "test", language: "en" },
    CancellationTokenSource,
    Diagnostic,
    EventEmitter,
    Range,
    Uri,
    CodeActionKind: filled({}, () => ({ append() {} })),
    commands: ignoring({
      registerCommand(name, run) {
        if (editor.commands.has(name)) {
          throw new Error(`command '${name}' already exists`);
        }
        editor.commands.set(name, run);
        return { dispose: () => editor.commands.delete(name) };
      },
    }),
    languages: filled(
      {
        createDiagnosticCollection: () => diagnostics,
        match: ([filter], document) => +(filter.language === document.languageId),
      },
      (name) => (selector, provider) => {
        editor.providers[name] = provider;
        return disposable;
      },
    ),
    window: ignoring({
      tabGroups: ignoring({ all: [] }),
      createOutputChannel: () => ignoring({ append: console.log, appendLine: console.log }),
      showErrorMessage: async (message) => void editor.news.emit("error message", message),
    }),
    workspace: ignoring({
      workspaceFolders: [],
      notebookDocuments: [],
      textDocuments: editor.documents,
      createFileSystemWatcher: () => ignoring({}),
      getConfiguration: () => ({ get: (name, fallback) => editor.settings[name] ?? fallback }),
      onDidChangeConfiguration(listener) {
        editor.news.on("setting", (name) => listener({ affectsConfiguration: (each) => each === name }));
        return disposable;
      },
    }),
  },
  () => class {},
);

editor.open = (file, text) => {
  editor.documents.push({ uri: new Uri(file), languageId: "cantrip", version: 1, getText: () => text });
  return editor.documents.at(-1);
};

editor.set = (name, value) => {
  editor.settings[name] = value;
  editor.news.emit("setting", name);
};

const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));

module.exports = editor;
