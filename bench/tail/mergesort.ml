(* Mergesort of a linked list, in place: tail calls that store pointers. *)

type items = Empty | Cell of { item : int; mutable next : items }

let set_next (cell : items) (next : items) : unit =
  match cell with Cell c -> c.next <- next | Empty -> invalid_arg "set_next"

let rec link (last : items) (a : items) (b : items) : unit =
  match (a, b) with
  | Empty, _ -> set_next last b
  | _, Empty -> set_next last a
  | Cell x, Cell y ->
      if y.item < x.item then (set_next last b; link b a y.next)
      else (set_next last a; link a x.next b)

let merge (a : items) (b : items) : items =
  match (a, b) with
  | Cell x, Cell y ->
      if y.item < x.item then (link b a y.next; b) else (link a x.next b; a)
  | _ -> invalid_arg "merge"

(* Ends the list after [count] items, and gives the rest. *)
let rec cut (items : items) (count : int) : items =
  match items with
  | Empty -> invalid_arg "cut"
  | Cell c ->
      let rest = c.next in
      if count = 1 then (c.next <- Empty; rest) else cut rest (count - 1)

let rec mergesort (items : items) (count : int) : items =
  if count < 2 then items
  else
    let half = count / 2 in
    let rest = cut items half in
    let left = mergesort items half in
    merge left (mergesort rest (count - half))

let rec random_items (count : int) (seed : int) (items : items) : items =
  if count = 0 then items
  else random_items (count - 1) (seed * 48271 mod 2147483647) (Cell { item = seed; next = items })

let rec checksum (items : items) (sum : int) : int =
  match items with
  | Empty -> sum
  | Cell c -> checksum c.next (((sum * 31) + c.item) mod 1000000007)

let () =
  let count = read_int () in
  Printf.printf "%d\n" (checksum (mergesort (random_items count 1 Empty) count) 0)
