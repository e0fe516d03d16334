/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of the kernel's lists, as far as the engine uses it. */
#ifndef FAKE_LIST_H
#define FAKE_LIST_H

#include "lib/port.h"

struct list_head {
	struct list_head *next, *prev;
};

#define LIST_HEAD(ring) struct list_head ring = { &ring, &ring }

static inline void INIT_LIST_HEAD(struct list_head *ring)
{
	*ring = (struct list_head){ ring, ring };
}

static inline void list_add(struct list_head *node, struct list_head *after)
{
	*node = (struct list_head){ after->next, after };
	node->next->prev = node;
	after->next = node;
}

static inline void list_add_tail(struct list_head *node, struct list_head *ring)
{
	list_add(node, ring->prev);
}

/* A second removal crashes, as it would in the kernel. */
static inline void list_del(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
	*node = (struct list_head){};
}

static inline void list_del_init(struct list_head *node)
{
	list_del(node);
	INIT_LIST_HEAD(node);
}

static inline void list_move_tail(struct list_head *node, struct list_head *ring)
{
	list_del(node);
	list_add_tail(node, ring);
}

static inline bool list_is_last(const struct list_head *node,
				const struct list_head *ring)
{
	return node->next == ring;
}

static inline bool list_empty(const struct list_head *ring)
{
	return list_is_last(ring, ring);
}

/* The item that holds @node, or NULL if that is @end. */
static inline void *item_at(const void *node, const void *end, size_t offset)
{
	return node == end ? NULL : (char *)node - offset;
}

/* The name of a member takes no parentheses, so checkpatch ignores: MACRO_ARG_PRECEDENCE */
#define ITEM(node, end, like, link) \
	((typeof(like))item_at(node, end, offsetof(typeof(*(like)), link)))

#define list_next_entry(item, link) ITEM((item)->link.next, NULL, item, link)

#define list_for_each_entry(item, ring, link)             \
	for (item = ITEM((ring)->next, ring, item, link); item; \
	     item = ITEM((item)->link.next, ring, item, link))

#define list_for_each_entry_safe(item, later, ring, link)                     \
	for (item = ITEM((ring)->next, ring, item, link);                     \
	     item && (later = ITEM((item)->link.next, ring, item, link), 1); \
	     item = later)

struct hlist_node {
	struct hlist_node *next, **from;
};

struct hlist_head {
	struct hlist_node *first;
};

#define hlist_empty(head) (!(head)->first)

static inline void hlist_add_head(struct hlist_node *node, struct hlist_head *head)
{
	*node = (struct hlist_node){ head->first, &head->first };
	head->first = node;
	if (node->next)
		node->next->from = &node->next;
}

static inline void hlist_del(struct hlist_node *node)
{
	if (node->next)
		node->next->from = node->from;
	*node->from = node->next;
	*node = (struct hlist_node){};
}

#define hlist_for_each_entry(item, head, link)                  \
	for (item = ITEM((head)->first, NULL, item, link); item; \
	     item = list_next_entry(item, link))

struct llist_node {
	struct llist_node *next;
};

#define LLIST_HEAD(stack) struct llist_node *stack

static inline void llist_add(struct llist_node *node, struct llist_node **stack)
{
	node->next = *stack;
	*stack = node;
}

static inline struct llist_node *llist_del_all(struct llist_node **stack)
{
	struct llist_node *all = *stack;

	*stack = NULL;
	return all;
}

static inline struct llist_node *llist_reverse_order(struct llist_node *node)
{
	struct llist_node *reversed = NULL, *rest;

	for (; node; node = rest) {
		rest = node->next;
		llist_add(node, &reversed);
	}
	return reversed;
}

#define llist_for_each_entry_safe(item, later, first, link)                   \
	for (item = ITEM(first, NULL, item, link);                            \
	     item && (later = ITEM((item)->link.next, NULL, item, link), 1); \
	     item = later)

#endif
