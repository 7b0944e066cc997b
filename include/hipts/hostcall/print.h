// printf and assert as calls to the host, which formats their messages (src/hostcall/built-ins.ts).
#pragma once

#include "channel.h"

namespace __hipts {

// An argument is two words. In one that stands for a string, they are its length and this.
enum : unsigned { textMark = 0x7ff7e857 };

template <class Value>
struct IsPointer {
  static constexpr bool value = false;
};
template <class Target>
struct IsPointer<Target*> {
  static constexpr bool value = true;
};

// C's default promotions, widened to 64 bits.
template <class Value>
__HIPTS_DEVICE unsigned long long promoted(Value value) {
  if constexpr (IsSame<Value, float>::value) {
    // The NaN that an x86 processor makes is negative, and would print as "-nan". A GPU's is positive.
    const unsigned bits = bitCast<unsigned>(value);
    return promoted<double>(bitCast<float>(bits == 0xffc00000 ? 0x7fffffff : bits));
  } else if constexpr (IsSame<Value, double>::value || IsSame<Value, long double>::value) {
    return bitCast<unsigned long long>(static_cast<double>(value));
  } else if constexpr (__is_class(Value) || __is_union(Value)) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
    return bits;
  } else {
    return (unsigned long long)value;
  }
}

__HIPTS_DEVICE bool isLetter(char character) { return unsigned((character | 32) - 'a') < 26; }
__HIPTS_DEVICE bool isLengthModifier(char character) {
  return character == 'h' || character == 'l' || character == 'L' || character == 'q' || character == 'j' ||
         character == 'z' || character == 't';
}

// Only the format says which pointers are strings, and how far each may be read.
template <unsigned Count, class Out>
__HIPTS_DEVICE void addStrings(Out& message, const char* format, const bool* isPointer) {
  enum { inText, inWidth, inPrecision } state = inText;
  unsigned index = 0, precision = 0;
#pragma unroll 1
  for (char character; index < Count && (character = *format++) != 0;) {
    unsigned* argument = message.head + 2 + 2 * index;
    if (character == '%') {
      state = state == inText ? inWidth : inText;
    } else if (state == inText || isLengthModifier(character)) {
      continue;
    } else if (character == '.') {
      state = inPrecision;
      precision = 0;
    } else if (character == '*') {
      precision = argument[0];
      index++;
    } else if (character == 'v') {
      // One of OpenCL's vectors, of 2 to 8 components or of 16, each of which is an argument.
      index += *format == '1' ? 15 : *format >= '2' && *format <= '8' ? *format - '1' : 0;
    } else if (!isLetter(character)) {
      precision = precision > maxMessageBytes ? precision : 10 * precision + (character - '0');
    } else {
      const char* text = reinterpret_cast<const char*>(argument[0] | size_t(argument[1]) << 32);
      if (character == 's' && isPointer[index] && text != nullptr) {
        const bool isBounded = state == inPrecision && precision <= maxMessageBytes;
        argument[0] = message.addText(text, isBounded ? precision : maxMessageBytes + 1);
        argument[1] = textMark;
      }
      state = inText;
      index++;
    }
  }
}

template <bool>
using Promoted = unsigned long long;

namespace leaves {

// Returns whether the message fits.
template <bool... ArePointers, class Out>
__HIPTS_DEVICE bool composePrint(Out* message, const char* format, Promoted<ArePointers>... values) {
  constexpr unsigned count = sizeof...(values);
  message->open();
  message->head[0] = count;
  message->head[1] = message->addText(format);
  [[maybe_unused]] bool isPointer[count + 1];
  [[maybe_unused]] unsigned index = 0;
  ((message->head[2 + 2 * index] = unsigned(values), message->head[3 + 2 * index] = unsigned(values >> 32),
    isPointer[index++] = ArePointers),
   ...);
  if constexpr ((false || ... || ArePointers)) addStrings<count>(*message, format, isPointer);
  return message->fits();
}

template <class Out>
__HIPTS_DEVICE void composeAssertion(Out* message, const char* expression, const char* file, unsigned line,
                                     const char* function) {
  constexpr unsigned maxLength = maxMessageBytes / 4;
  message->open();
  message->head[0] = message->addText(expression, maxLength);
  message->head[1] = message->addText(file, maxLength);
  message->head[2] = message->addText(function, maxLength);
  message->head[3] = line;
}

}  // namespace leaves

// Nothing here depends on the message's type, so all of a module's printf and assert share one copy.
template <int Instance>
__HIPTS_OUTLINED void post(unsigned service, LaneMask lanes, Cursor* cursor, bool fits) {
  const auto slot = Slot<Instance>::claim(lanes);
  slot.release(sendMessage(slot, service, service == assertService, cursor, fits));
}

// A trap would cost a GPU its context. The host answers by ending the thread instead.
// The CPU device's compiler knows this function by its name: see src/simt/lower/vector/emit/assertions.ts.
template <int Instance>
[[noreturn]] __HIPTS_DEVICE void failAssertion(const char* expression, const char* file, unsigned line,
                                               const char* function) {
  Message<4, 3> message;
  leaves::composeAssertion(&message, expression, file, line, function);
  post<Instance>(assertService, activeLanes(), &message.cursor, true);
  endThread();
}

}  // namespace __hipts
