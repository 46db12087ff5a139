import { keepPreviousData, QueryClient, useInfiniteQuery, useQuery } from "@tanstack/preact-query";
import { ApiError, at, get } from "./api";

// The server is often on this machine, so the browser's idea of being offline does not apply.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always", gcTime: 60_000 }, mutations: { networkMode: "always" } },
});

/** Reads again all that is on show whose path has this part. */
export function reread(part: string): void {
  void queries.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).includes(part) });
}

export interface Loaded<T> {
  data?: T;
  error?: Error;
  reload: () => void;
}

export interface ReadOptions {
  /** Reads again after this many milliseconds, while the page is in view. */
  every?: number;
  /** Shows the last path's data until the new path's has come, as a search does while one types. */
  keep?: boolean;
  /** Never shows what an earlier visit read, for data that a person decides on. */
  fresh?: boolean;
}

const retryDelay = 2500;

const mayPass = (error: Error | null): boolean => error instanceof ApiError && (error.status === 0 || error.status >= 429);

function policy({ every, keep, fresh }: ReadOptions) {
  return {
    // A read that failed is repeated, so that its error goes when the server is back.
    refetchInterval: (query: { state: { error: Error | null } }): number | false => every || (mayPass(query.state.error) && retryDelay),
    ...(fresh && { gcTime: 0 }),
    placeholderData: keep ? keepPreviousData : undefined,
  };
}

/** Reads a path of the API, or nothing if it is null. Every change reads it again. */
export function useRead<T>(path: string | null, options: ReadOptions = {}): Loaded<T> {
  return useFetched(path, () => get<T>(path ?? ""), options);
}

/** Is useRead for what takes several requests. The key must name all that `load` depends on. */
export function useFetched<T>(key: string | null, load: () => Promise<T>, options: ReadOptions = {}): Loaded<T> {
  const { data, error, refetch } = useQuery<T>({ queryKey: [key], queryFn: load, enabled: key !== null, ...policy(options) });
  return { data, error: error ?? undefined, reload: () => void refetch() };
}

export interface Paged<T> extends Loaded<T[]> {
  /** Reads the next page. It is absent after the last. */
  more?: () => void;
}

/** Reads a list a page at a time. `field` names the array in each reply. */
export function usePages<T>(path: string | null, field: string, options: ReadOptions & { size?: number } = {}): Paged<T> {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [path, "pages"],
    queryFn: ({ pageParam }) =>
      get<Record<string, T[]> & { next?: string }>(path + (path?.includes("?") ? "&" : "?") + at`limit=${options.size ?? 50}&cursor=${pageParam}`),
    enabled: path !== null,
    initialPageParam: "",
    getNextPageParam: (page) => page.next || undefined,
    ...policy(options),
  });
  return {
    data: data?.pages.flatMap((page) => page[field] ?? []),
    error: error ?? undefined,
    reload: () => void refetch(),
    more: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}
