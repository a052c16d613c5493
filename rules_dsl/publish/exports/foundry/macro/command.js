// The text of every macro is what stands below, with the module's id and the rule's name put in.

const id = "MODULE";
const rules = globalThis.rulesDsl?.[id];
if (rules) await rules.play("RULE");
else ui.notifications?.warn("Switch on the module that this macro came from, in Manage Modules.");
