// HIPTS_HOSTCALL and HIPTS_HOSTCALL_NOWAIT: how each kind of argument and result travels, and how the host learns of
// it.
#pragma once

#include "channel.h"
#include "heap.h"

namespace hipts {

// Elements that a hostcall copies to the host, and unless they are const, back again.
template <class Element>
class span {
 public:
  __HIPTS_ANYWHERE constexpr span() : data_(nullptr), size_(0) {}
  __HIPTS_ANYWHERE constexpr span(Element* data, size_t size) : data_(data), size_(size) {}
  template <size_t Size>
  __HIPTS_ANYWHERE constexpr span(Element (&array)[Size]) : data_(array), size_(Size) {}
  template <class Other, class = typename __hipts::EnableIf<__hipts::IsSame<const Other, Element>::value>::type>
  __HIPTS_ANYWHERE constexpr span(span<Other> other) : data_(other.data()), size_(other.size()) {}

  __HIPTS_ANYWHERE constexpr Element* data() const { return data_; }
  __HIPTS_ANYWHERE constexpr size_t size() const { return size_; }
  __HIPTS_ANYWHERE constexpr Element* begin() const { return data_; }
  __HIPTS_ANYWHERE constexpr Element* end() const { return data_ + size_; }
  __HIPTS_ANYWHERE constexpr Element& operator[](size_t index) const { return data_[index]; }

 private:
  Element* data_;
  size_t size_;
};

}  // namespace hipts

namespace __hipts {

// A `Form` is never used on the device. The runtime reads it from the debug information, by its member's name.
#define __HIPTS_FORM(Type, member)                  \
  union Form {                                      \
    char unused;                                    \
    Type member;                                    \
    __HIPTS_ANYWHERE constexpr Form() : unused() {} \
  }

template <class Value>
struct Carriage {
  static_assert(__is_trivially_copyable(Value), "a hostcall copies its values byte by byte");
  __HIPTS_FORM(Value, value);
  static constexpr unsigned words = wordsFor(sizeof(Value)), pieces = 0, piecesBack = 0;

  template <class Out>
  static __HIPTS_DEVICE void pack(Out&, unsigned* head, const Value& value) {
    head[words - 1] = 0;
    memcpy(head, &value, sizeof value);
  }
  template <class In>
  static __HIPTS_DEVICE void expect(In&, const Value&) {}
  static __HIPTS_DEVICE Value unpack(const unsigned* head, void*) {
    Form form;
    memcpy(static_cast<void*>(&form.value), head, sizeof(Value));
    return form.value;
  }
};

template <class Value>
struct Carriage<const Value&> : Carriage<Value> {};

template <class Value>
struct Carriage<Value&> {
  static_assert(sizeof(Value) == 0, "a hostcall cannot change a value through a reference: pass a hipts::span");
};

template <>
struct Carriage<void> {
  __HIPTS_FORM(char, nothing);
  static constexpr unsigned words = 0, pieces = 0;
  static __HIPTS_DEVICE void unpack(const unsigned*, void*) {}
};

template <>
struct Carriage<const char*> {
  __HIPTS_FORM(char, text);
  static constexpr unsigned words = 1, pieces = 1, piecesBack = 0;

  template <class Out>
  static __HIPTS_DEVICE void pack(Out& message, unsigned* head, const char* text) {
    *head = message.addText(text);
  }
  template <class In>
  static __HIPTS_DEVICE void expect(In&, const char*) {}
  static __HIPTS_DEVICE char* unpack(const unsigned*, void* data) { return static_cast<char*>(data); }
};

template <>
struct Carriage<char*> : Carriage<const char*> {};

template <class Element>
struct SpanCarriage {
  static_assert(__is_trivially_copyable(Element), "a hostcall copies its values byte by byte");
  static constexpr unsigned words = 1, pieces = 1;

  template <class Out>
  static __HIPTS_DEVICE void pack(Out& message, unsigned* head, hipts::span<Element> elements) {
    const size_t count = elements.size() > maxMessageBytes ? maxMessageBytes + 1 : elements.size();
    *head = message.add(elements.data(), count * sizeof(Element));
  }
  static __HIPTS_DEVICE hipts::span<Element> unpack(const unsigned* head, void* data) {
    return {static_cast<Element*>(data), data ? *head / sizeof(Element) : 0};
  }
};

template <class Element>
struct Carriage<hipts::span<const Element>> : SpanCarriage<const Element> {
  __HIPTS_FORM(Element, constSpan);
  static constexpr unsigned piecesBack = 0;
  template <class In>
  static __HIPTS_DEVICE void expect(In&, hipts::span<const Element>) {}
};

template <class Element>
struct Carriage<hipts::span<Element>> : SpanCarriage<Element> {
  __HIPTS_FORM(Element, mutableSpan);
  static constexpr unsigned piecesBack = 1;
  template <class In>
  static __HIPTS_DEVICE void expect(In& reply, hipts::span<Element> elements) {
    reply.add(elements.data(), elements.size() * sizeof(Element));
  }
};

template <class... Types>
struct Forms {
  char unused = 0;
};
template <class First, class... Rest>
struct Forms<First, Rest...> {
  typename Carriage<First>::Form first;
  Forms<Rest...> rest;
};

// FNV-1a. The top bit keeps clear of the built-in services.
__HIPTS_ANYWHERE constexpr unsigned serviceOf(const char* name) {
  unsigned hash = 2166136261u;
  while (*name != 0) hash = (hash ^ static_cast<unsigned char>(*name++)) * 16777619u;
  return hash | 1u << 31;
}

template <unsigned Service, bool Waits, class Signature>
struct Hostcall;

template <unsigned Service, bool Waits, class Result, class... Parameters>
struct Hostcall<Service, Waits, Result(Parameters...)> {
  using Description = Forms<Result, Parameters...>;
  using Returned = Carriage<Result>;
  static constexpr unsigned words = (0 + ... + Carriage<Parameters>::words);
  static constexpr unsigned pieces = (0 + ... + Carriage<Parameters>::pieces);
  static constexpr unsigned piecesBack = (Returned::pieces + ... + Carriage<Parameters>::piecesBack);
  static constexpr bool isShort = pieces + piecesBack == 0 && words <= shortRows && Returned::words <= shortRows;
  static_assert(Waits || Returned::words + piecesBack == 0, "a call that does not wait has no result or mutable span");

  // Only lanes that are at this very instruction share a slot, so they agree on the service.
  __HIPTS_DEVICE Result operator()(Parameters... arguments) const {
    constexpr bool sendsWords = pieces == 0 && words <= payloadRows;
    Message<words, pieces> message;
    if constexpr (!sendsWords) message.open();
    [[maybe_unused]] unsigned* head = message.head;
    ((Carriage<Parameters>::pack(message, head, arguments), head += Carriage<Parameters>::words), ...);
    const auto slot = Slot<instanceFor<Result>>::claim(activeLanes());
    unsigned ticket;
    if constexpr (sendsWords) {
#pragma unroll
      for (int row = 0; row < int(words); row++) slot.word(row, isShort) = message.head[row];
#ifdef __HIPTS_TAGGED_REPLIES
      if constexpr (isShort && Waits) {
        if (slot.takesTaggedReplies()) {
          unsigned reply[shortRows];
          slot.template exchangeTagged<(Returned::words > 0 ? Returned::words : 1)>(Service, reply);
          return Returned::unpack(reply, nullptr);
        }
      }
#endif
      ticket = slot.send(Service, isShort ? shortPacket : lastPacket, Waits);
    } else {
      ticket = sendMessage(slot, Service, Waits, &message.cursor, message.fits());
    }

    Message<Returned::words, piecesBack> reply;
    void* returnedData = nullptr;
    if constexpr (piecesBack == 0 && Returned::words <= payloadRows) {
#pragma unroll
      for (int row = 0; row < int(Returned::words); row++) reply.head[row] = slot.word(row, isShort);
    } else {
      reply.open();
      if constexpr (Returned::pieces != 0) {
        const unsigned length = slot.word(0);
        if (length != nullLength) reply.add(returnedData = allocate<instanceFor<Result>>(length), length);
      }
      (Carriage<Parameters>::expect(reply, arguments), ...);
      receiveMessage(slot, Service, &reply.cursor);
    }
    slot.release(ticket);
    return Returned::unpack(reply.head, returnedData);
  }
};

}  // namespace __hipts

#define __HIPTS_DECLARE(name, prefix, waits, ...)                                                   \
  using __hipts_type_##name = ::__hipts::Hostcall<::__hipts::serviceOf(#name), waits, __VA_ARGS__>; \
  extern "C" {                                                                                      \
  __device__ __hipts_type_##name::Description prefix##name;                                         \
  }                                                                                                 \
  static constexpr __hipts_type_##name name {}

// Declares `name` as a device function that calls the handler of that name, as in
// `HIPTS_HOSTCALL(priceOf, float(int item));`. It belongs at namespace scope.
#define HIPTS_HOSTCALL(name, ...) __HIPTS_DECLARE(name, __hipts_hostcall_, true, __VA_ARGS__)

// As HIPTS_HOSTCALL, for a function that returns nothing and goes on without waiting for its handler.
#define HIPTS_HOSTCALL_NOWAIT(name, ...) __HIPTS_DECLARE(name, __hipts_nowait_, false, __VA_ARGS__)
