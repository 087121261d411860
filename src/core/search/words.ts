const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words that hold a sentence together and say nothing about its subject. */
export const STOP_WORDS = setOf(`
  a about after again all also always am an and any are aren as at be because been before being both but by can cannot
  could couldn d did didn do does doesn doing don each for from had has hasn have haven having he her here hers him his
  how i if in into is isn it its just ll m many me might more most much must my never no nor not now of on only or other
  our ours please re s shall she should shouldn so some such t than that the their them then there these they this those
  to too us ve very was wasn we were what when where which while who whom whose why will with won would you your yours
`);

/** Words that any request may hold, as stems. A small store has seen too little text to learn that they are common. */
export const EVERYDAY_STEMS = setOf(`
  add ahead anyth ask chang check code continu current decid file find fine fix get give go good great happen hello help hi
  know let like look make mention need new next ok okai on peopl project put recent recommend relat rememb run sai said see show someth suggest sure take tell
  thank thing think time try two us wai want work write ye
`);
