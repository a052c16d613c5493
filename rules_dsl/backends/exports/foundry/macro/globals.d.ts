// Where a macro finds the rules of its module, by the module's id.
declare var rulesDsl: Record<string, { play(rule: string): Promise<void> }> | undefined;

// What plays each form, by the name of its rule.
type Plays = Map<string, () => Promise<void>>;

// Foundry gives a macro what it was executed with under this name.
declare const scope: { offer?(plays: Plays): void };
