// Starts `cantrip lsp` for VS Code, and says what to do if the program cannot be run.
"use strict";

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "cantrip.path";
const PATIENCE = 30_000;

// The program is never looked for in the workspace, which may be a stranger's. Windows tries the current folder first.
const OPTIONS = { cwd: __dirname };

let client;
let lastChange = Promise.resolve();

function chosenProgram() {
  const program = vscode.workspace.getConfiguration().get(SETTING) || "cantrip";
  return program.startsWith("~/") ? path.join(os.homedir(), program.slice(2)) : program;
}

/** Says why the program cannot serve, or gives undefined if it can. */
async function findProblem(program) {
  const isName = path.basename(program) === program;
  if (!isName && !path.isAbsolute(program)) {
    return `'${program}' is a relative path.`;
  }
  try {
    await promisify(execFile)(program, ["lsp", "--help"], { ...OPTIONS, timeout: PATIENCE });
    return undefined;
  } catch (error) {
    if (error.code === "ENOENT") {
      return isName ? `The program '${program}' is not on the PATH.` : `There is no program at '${program}'.`;
    }
    return typeof error.code === "number"
      ? `'${program}' has no language server. It may be an older Cantrip.`
      : `'${program}' cannot be run (${error.code ?? error.signal}).`;
  }
}

async function complain(problem) {
  const advice = `Install Cantrip, or set ${SETTING} to the program's full path. Until then there are only syntax colours.`;
  if (await vscode.window.showErrorMessage(`${problem} ${advice}`, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

async function start(outputChannel) {
  const program = chosenProgram();
  const problem = await findProblem(program);
  if (problem) {
    // The message stays until it is dismissed, which must not hold up the next start.
    void complain(problem);
    return;
  }
  // Positions have the same colours, but are no part of a pack.
  const documentSelector = [{ scheme: "file", language: "cantrip", pattern: "**/*.rules" }];
  const server = { command: program, args: ["lsp"], options: OPTIONS };
  client = new LanguageClient("cantrip", "Cantrip", server, { documentSelector, outputChannel });
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.stop();
  }
}

/** Starts and stops happen one at a time, and one that fails does not prevent the next. */
function inTurn(change) {
  lastChange = lastChange.then(change, change);
  return lastChange;
}

exports.activate = (context) => {
  const outputChannel = vscode.window.createOutputChannel("Cantrip");
  const restart = () => {
    inTurn(stop);
    return inTurn(() => start(outputChannel));
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("cantrip.restart", restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && restart()),
  );
  return restart();
};

exports.deactivate = () => inTurn(stop);
