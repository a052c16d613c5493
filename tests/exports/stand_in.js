// As much of Foundry as a macro calls. `seen` keeps what it was asked to do.

const seen = { messages: [], warnings: [], shares: [], fetched: [] };

const LEVELS = ["NONE", "LIMITED", "OBSERVER", "OWNER"];
const users = [
  { id: "gm", isGM: true },
  { id: "ann", isGM: false },
  { id: "bo", isGM: false },
];
const game = { users, user: users[0], mode: "public", packs: new Map() };

class Macro {
  constructor({ command }) {
    this.command = command;
  }

  execute(scope = {}) {
    const AsyncFunction = (async () => {}).constructor;
    const names = ["speaker", "actor", "token", "character", "scope", ...Object.keys(scope)];
    const run = new AsyncFunction(...names, `{${this.command}\n}`);
    return run({}, null, null, null, scope, ...Object.values(scope));
  }
}

// It hands a document to whoever asks, so that a test can see who does.
function addPack({ module, name, ownership = { PLAYER: "OBSERVER" }, documents }) {
  game.packs.set(`${module}.${name}`, {
    ownership,
    testUserPermission: (user, level) =>
      user.isGM || LEVELS.indexOf(ownership.PLAYER) >= LEVELS.indexOf(level),
    async getDocument(id) {
      seen.fetched.push(name);
      const found = documents.find((each) => each._id === id);
      return found ? new Macro(found) : null;
    },
  });
}

const DialogV2 = {
  // Like Foundry, it keeps only the HTML of the content, and answers with the button's action.
  wait({ window, position, content, buttons, render }) {
    const element = document.createElement("dialog");
    element.style.width = `${position.width}px`;
    element.innerHTML = `<h1></h1><form>${content}<footer></footer></form>`;
    element.querySelector("h1").textContent = window.title;
    document.body.append(element);
    element.show();
    return new Promise((resolve) => {
      for (const { action, label } of [...buttons, { action: null, label: "Close" }]) {
        const button = Object.assign(document.createElement("button"), { textContent: label });
        button.onclick = (event) => {
          event.preventDefault();
          element.remove();
          resolve(action);
        };
        element.querySelector("footer").append(button);
      }
      render(new Event("render"), { element });
    });
  },
};

class Roll {
  async evaluate() {
    return Object.assign(this, { evaluated: true });
  }
}

// The four modes go by their names in Foundry 14.
function addressed(message, mode) {
  const whisper = { public: [], self: [game.user.id], gm: ["gm"], blind: ["gm"] }[mode];
  return Object.assign(message, { whisper, blind: mode === "blind" });
}

const ChatMessage = {
  getSpeaker: () => ({ alias: "GM" }),
  applyRollMode: (message, mode) => addressed(message, mode === "roll" ? game.mode : mode),
  async create({ rolls = [], ...message }) {
    if (rolls.some((roll) => !roll.evaluated)) throw new Error("A Roll must be evaluated.");
    const made = { ...message, rolls, author: game.user.id };
    seen.messages.push(made);
    if (shownTo(made, game.user.id) === "card") {
      document.body.insertAdjacentHTML("beforeend", `<article>${message.content}</article>`);
    }
  },
};

// What `visible` and `isContentVisible` of Foundry 13 come to. They read `blind` only of a roll.
function shownTo({ whisper, blind, rolls, author }, user) {
  if (!whisper.length || whisper.includes(user)) return "card";
  if (!rolls.length) return user === author ? "card" : "nothing";
  return user === author && !blind ? "card" : "???";
}

function becomeFoundry14() {
  ChatMessage.applyMode = (message, mode = game.mode) => addressed(message, mode);
  ChatMessage.applyRollMode = () => {
    throw new Error("This is deprecated.");
  };
}

Object.assign(globalThis, {
  seen,
  game,
  Macro,
  addPack,
  foundry: { applications: { api: { DialogV2 } } },
  ui: { notifications: { warn: (text) => seen.warnings.push(text) } },
  CONFIG: { Dice: { randomUniform: () => seen.shares.shift() ?? 0.5 } },
  Roll,
  ChatMessage,
  shownTo,
  becomeFoundry14,
  runMacro(command) {
    globalThis.running = new Macro({ command }).execute();
  },
});

Math.random = () => {
  throw new Error("A macro must roll with Foundry's random numbers.");
};
