const step = (id: string, title: string, description: string, completionEvent: string) => ({
  id,
  title,
  description,
  media: { markdown: `media/walkthrough/${id}.md` },
  completionEvents: [completionEvent],
});

export const walkthrough = {
  id: 'start',
  title: 'Get started with Tacit',
  description: 'Give Copilot a memory of your project that stays on your machine.',
  steps: [
    {
      when: '!tacit.agreed',
      ...step(
        'connect',
        'Connect Copilot Chat',
        'Chats then recall what is relevant and keep what was decided.\n[Set Up](command:tacit.setup)',
        'onCommand:tacit.setup',
      ),
    },
    step(
      'capture',
      'Save something worth knowing',
      'Select code, or just type a note.\n[Capture to Memory](command:tacit.capture)',
      'onCommand:tacit.capture',
    ),
    step(
      'ask',
      'Ask about it',
      'Search in plain words, or ask in any chat.\n[Search Memory](command:tacit.search)',
      'onCommand:tacit.search',
    ),
    step(
      'review',
      'Keep it true',
      'When cited code changes, its memory comes up for review.\n[Open the Sidebar](command:workbench.view.extension.tacit)',
      'onView:tacit.memories',
    ),
  ],
};
