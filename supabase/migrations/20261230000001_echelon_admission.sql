-- What the chairman may insert into `messages`.

create function engine.admit_control(content text, run bigint) returns void
language plpgsql set search_path = '' as $$
declare
  of_run text[] := array['pause', 'resume', 'cancel', 'accept', 'discard', 'undo', 'pr', 'try', 'stop_try'];
  others text[] := array['scram', 'lift', 'retry', 'withdraw', 'remember', 'forget', 'project_add', 'project_set'];
begin
  if content = any (of_run) then
    if not exists (select from public.runs where id = run) then
      raise exception '"%" needs the run_id of an existing run.', content;
    end if;
  elsif content <> all (others) then
    raise exception 'A control''s content is one of %, not "%".', array_to_string(others || of_run, ', '), left(content, 100);
  end if;
end
$$;
revoke all on function engine.admit_control from public;

create or replace function engine.admit_message() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  parent public.messages;
begin
  new.node_type := case when new.parent_id is null then 'root' else 'reply' end;
  new.agent_id := coalesce(new.agent_id, 'ceo');
  new.content := coalesce(new.content, '');
  new.payload := coalesce(nullif(new.payload, 'null'), '{}');

  if new.msg_type in ('agent_message', 'opord', 'handoff', 'debate', 'approval_request', 'sitrep', 'report', 'alert') then
    return new;
  elsif new.msg_type is null or new.msg_type not in ('user_message', 'mail', 'decision', 'control') then
    raise exception 'Unknown msg_type "%". Send user_message, mail, decision or control.', left(new.msg_type, 100);
  end if;

  if new.key like 'echelon:%' then
    raise exception 'Keys that start with "echelon:" are the server''s own. Choose another key.';
  end if;
  if octet_length(new.content) > 200000 or octet_length(new.payload::text) > 200000 then
    raise exception 'The message is too large: content and payload may each hold 200000 bytes. Put long material in a file of the project and name the file.';
  end if;
  if jsonb_typeof(new.payload) <> 'object' then
    raise exception 'payload must be a JSON object, not a JSON %.', jsonb_typeof(new.payload);
  end if;
  if new.parent_id is not null then
    select * into parent from public.messages where id = new.parent_id;
    if not found then
      raise exception 'parent_id % names no message. Use the id of the message you are answering.', new.parent_id;
    end if;
  end if;

  if new.msg_type in ('user_message', 'mail') then
    if new.content !~ '[^\s\u00a0\u200b\u3000\ufeff]' then
      raise exception 'The % is empty. Write what you want in content.', case new.msg_type when 'mail' then 'mail' else 'order' end;
    end if;
    return new;
  end if;

  new.content := lower(btrim(new.content, E' \t\r\n'));
  if new.msg_type = 'decision' then
    if new.content not in ('approve', 'reject', 'revise') then
      raise exception 'A decision''s content is approve, reject or revise, not "%". Put any remark in payload.note.', left(new.content, 100);
    end if;
    if parent.msg_type is distinct from 'approval_request' then
      raise exception 'A decision''s parent_id must be the id of an approval_request.';
    end if;
    if exists (select from public.messages where parent_id = new.parent_id and msg_type = 'decision') then
      raise exception 'Request % is already decided, and the first decision counts. Reply to the run to change course.', new.parent_id;
    end if;
    -- Checked here so that a malformed decision does not use up the request.
    if jsonb_typeof(new.payload -> 'note') not in ('string', 'null') then
      raise exception 'payload.note must be text.';
    end if;
    if jsonb_typeof(new.payload -> 'budget_tokens') <> 'null' and (new.payload -> 'budget_tokens')::text !~ '^[1-9][0-9]{0,14}$' then
      raise exception 'payload.budget_tokens must be a whole number above 0.';
    end if;
    new.run_id := parent.run_id;
  else
    perform engine.admit_control(new.content, new.run_id);
  end if;
  return new;
end
$$;

-- "withdraw" takes back an unread order. A server takes one by deleting the same row, so exactly one of the two gets it.
create function engine.withdraw_order() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  delete from engine.inbox using public.messages sent
  where message_id = new.parent_id and sent.id = message_id and sent.msg_type = 'user_message';
  if not found then
    raise exception '"withdraw" needs the parent_id of an order that no server has read. Once one has, cancel its run.';
  end if;
  return null;
end
$$;
revoke all on function engine.withdraw_order from public;

create trigger withdraw after insert on public.messages
  for each row when (new.msg_type = 'control' and new.content = 'withdraw')
  execute function engine.withdraw_order();

-- A budget is for the whole run. Checked here so that a figure below what is spent does not use up the request.
create function engine.refuse_spent_budget() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  figure bigint := (new.payload ->> 'budget_tokens')::bigint;
  spent bigint;
begin
  select run.tokens into spent
  from public.runs run join public.messages request on request.run_id = run.id
  where request.id = new.parent_id and request.payload ->> 'kind' in ('plan', 'andon', 'held', 'tests');
  if figure < spent then
    raise exception 'The run has spent % tokens already, so its budget cannot be %. The budget is for the whole run: name a larger figure, or none.',
      to_char(spent, 'FM999,999,999,999,999'), to_char(figure, 'FM999,999,999,999,999');
  end if;
  return new;
end
$$;
revoke all on function engine.refuse_spent_budget from public;

-- Triggers run in the order of their names, so "admit" has checked the figure's form.
create trigger budget_floor before insert on public.messages
  for each row when (new.msg_type = 'decision' and new.content <> 'reject')
  execute function engine.refuse_spent_budget();
