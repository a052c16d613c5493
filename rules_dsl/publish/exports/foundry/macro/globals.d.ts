// Where a macro finds the rules of its module, by the module's id.
declare var rulesDsl: Record<string, { play(rule: string): Promise<void> }> | undefined;

// What plays each form, by the name of its rule.
type Plays = Map<string, () => Promise<void>>;

// Foundry gives a macro what it was executed with under this name.
declare const scope: { offer?(plays: Plays): void };

// What takes the place of `applyRollMode`. Without a mode, it applies the user's.
interface SinceFoundry14 {
  applyMode?(message: ChatMessage.CreateData): ChatMessage.CreateData;
}
