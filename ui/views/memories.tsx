import type { VNode } from 'preact';
import { useQuery } from '../data.js';
import { Pages } from '../memory/pages.js';
import { Rows } from '../memory/rows.js';
import { Empty, Loaded } from '../parts/controls.js';
import { Filters, filtersOf, isFiltered, Toggle } from '../parts/filters.js';
import { Icon } from '../parts/icon.js';
import { View } from '../parts/view.js';
import type { Parameters } from '../address.js';
import { update, useRoute } from '../route.js';

const RESULTS = 30;

export const nothingListed = (parameters: Parameters): VNode =>
  isFiltered(parameters) ? (
    <Empty title="Nothing matches these filters" />
  ) : (
    <Empty title="No memories yet">
      Press <kbd>n</kbd> to write the first one. <code>tacit setup</code> connects your agents and git history, and{' '}
      <code>tacit import --from</code> brings in what other tools remember.
    </Empty>
  );

export function Memories(): VNode {
  const { parameters } = useRoute();
  const [filters, typed] = [filtersOf(parameters), parameters.q?.trimStart()];
  const completed = useQuery('complete', typed ? { query: typed } : undefined);
  // If completing failed, the search shows why.
  const query = typed && (completed.error ? typed : completed.data?.query);
  const search = useQuery('recall', query ? { query, ...filters, limit: RESULTS, explain: true } : undefined);
  const field = (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Ask a question, or name a file or symbol"
        autocomplete="off"
        value={parameters.q ?? ''}
        onInput={({ currentTarget }) => update({ q: currentTarget.value })}
      />
      {query !== typed && !completed.loading && <small>finding “{query?.split(' ').at(-1)}”</small>}
      <kbd>/</kbd>
    </label>
  );
  const tools = <Filters>{!typed && <Toggle name="pinned">Pinned</Toggle>}</Filters>;
  return (
    <View title="Memories" about={field} tools={tools} found={search.data?.results}>
      {typed ? (
        <div aria-busy={completed.loading || search.loading}>
          <Loaded query={search}>
            {({ results, notices }) => (
              <>
                {results.length ? (
                  <Rows results={results} />
                ) : (
                  <Empty title="Nothing known about that">Try other words, or fewer filters.</Empty>
                )}
                {notices.map((text) => (
                  <p class="aside">{text}</p>
                ))}
              </>
            )}
          </Loaded>
        </div>
      ) : (
        <Pages input={{ ...filters, pinned: Boolean(parameters.pinned) }} empty={nothingListed(parameters)}>
          {(results) => <Rows results={results} />}
        </Pages>
      )}
    </View>
  );
}
