-- How a command came out on a tree. `key` is a hash of both, and of all else that the result depends on.
create table engine.check_results (
  key text primary key,
  run_id bigint not null,
  ran_at timestamptz not null,
  result jsonb not null,
  -- The earlier commands of its batch whose files it may have used.
  ran_after jsonb not null,
  -- It was tried again after a failure, and a rewrite of the work's files would have failed it.
  judged_work boolean not null,
  -- Other runs may use it until then.
  shared_until timestamptz not null
);
alter table engine.check_results enable row level security;
