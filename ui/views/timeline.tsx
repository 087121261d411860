import type { VNode } from 'preact';
import type { Result } from '../../src/operations/results.js';
import { Pages } from '../memory/pages.js';
import { Rows } from '../memory/rows.js';
import { Filters, filtersOf } from '../parts/filters.js';
import { View } from '../parts/view.js';
import { update, useRoute } from '../route.js';
import { nothingListed } from './memories.js';

const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'full' });

export const dayOf = (time: string): string => DAY.format(new Date(time));

function days(results: Result[], before: Result | undefined): VNode {
  const byDay = Map.groupBy(results, ({ time }) => dayOf(time));
  return (
    <>
      {[...byDay].map(([day, ofDay]) => (
        <div key={day} class="day">
          {day !== (before && dayOf(before.time)) && <h2 class="group">{day}</h2>}
          <Rows results={ofDay} />
        </div>
      ))}
    </>
  );
}

export function Timeline(): VNode {
  const { parameters } = useRoute();
  const lastMoment = new Date(`${parameters.until}T23:59:59.999`);
  const until = parameters.until && lastMoment.getFullYear() >= 1970 ? lastMoment.toISOString() : undefined;
  const tools = (
    <Filters>
      <input
        type="date"
        aria-label="Go back to"
        title="Go back to"
        max="9999-12-31"
        value={parameters.until ?? ''}
        onChange={({ currentTarget }) => update({ until: currentTarget.value })}
      />
    </Filters>
  );
  return (
    <View
      title="Timeline"
      about="Everything that was remembered, day by day, also what was replaced since."
      tools={tools}
    >
      <Pages input={{ ...filtersOf(parameters), until, all: true }} empty={nothingListed(parameters)}>
        {days}
      </Pages>
    </View>
  );
}
