package cocoa

import (
	"runtime"
	"strconv"
	"strings"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// The values of NSApplicationTerminateReply.
const (
	terminateCancel uint = iota
	terminateNow
)

// quitReason is kAEQuitReason, 'why?'. A request to quit has it at a logout, a restart and a shutdown.
const quitReason uint32 = 'w'<<24 | 'h'<<16 | 'y'<<8 | '?'

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, arguments ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), arguments...)
}

// text never gives nil, as NSString would for bytes that are not UTF-8.
func text(s string) objc.ID {
	return send(class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(s, "\uFFFD"))
}

// inPool frees the objects that work makes. A pool belongs to one thread.
func inPool(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pool := send(class("NSAutoreleasePool"), "new")
	defer send(pool, "drain")
	work()
}

// onMainThread does not wait for work, and keeps the order of its calls.
func onMainThread(work func()) {
	block := objc.NewBlock(func(objc.Block) { inPool(work) })
	defer block.Release()
	inPool(func() { send(send(class("NSOperationQueue"), "mainQueue"), "addOperationWithBlock:", block) })
}

// RepeatHeldKeys makes a held letter repeat, where macOS would offer its accents.
func RepeatHeldKeys() {
	inPool(func() {
		no := send(class("NSNumber"), "numberWithBool:", false)
		defaults := send(class("NSDictionary"), "dictionaryWithObject:forKey:", no, text("ApplePressAndHoldEnabled"))
		send(send(class("NSUserDefaults"), "standardUserDefaults"), "registerDefaults:", defaults)
	})
}

// SetDockBadge shows a count on the Dock's icon, or none for 0.
func SetDockBadge(count int) {
	onMainThread(func() {
		var label objc.ID
		if count > 0 {
			label = text(strconv.Itoa(count))
		}
		send(send(send(class("NSApplication"), "sharedApplication"), "dockTile"), "setBadgeLabel:", label)
	})
}

// ShowBanner puts up a silent banner, in place of the one with that id. Wails would add the default sound to Heed's chime.
// The process must be a bundle's, and have the user's permission.
func ShowBanner(id, title, body string) {
	inPool(func() {
		content := send(send(class("UNMutableNotificationContent"), "new"), "autorelease")
		send(content, "setTitle:", text(title))
		send(content, "setBody:", text(body))
		var none objc.ID
		request := send(class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", text(id), content, none)
		send(send(class("UNUserNotificationCenter"), "currentNotificationCenter"), "addNotificationRequest:withCompletionHandler:", request, none)
	})
}

// AnswerQuit takes the Dock's and the system's requests to quit. Wails refuses them all, which cancels a logout.
// If mayEnd agrees, the process exits at once. It runs on the main thread, and must not wait for that.
func AnswerQuit(mayEnd func(isLogout bool) bool) {
	var replaceMethod func(objc.Class, objc.SEL, objc.IMP, string) objc.IMP
	purego.RegisterLibFunc(&replaceMethod, purego.RTLD_DEFAULT, "class_replaceMethod")
	answer := objc.NewIMP(func(objc.ID, objc.SEL, objc.ID) uint {
		request := send(send(class("NSAppleEventManager"), "sharedAppleEventManager"), "currentAppleEvent")
		// Apple's header calls the reason a parameter, and programs find it as an attribute.
		isLogout := send(request, "attributeDescriptorForKeyword:", quitReason) != 0 || send(request, "paramDescriptorForKeyword:", quitReason) != 0
		if mayEnd(isLogout) {
			return terminateNow
		}
		return terminateCancel
	})
	replaceMethod(objc.GetClass("AppDelegate"), objc.RegisterName("applicationShouldTerminate:"), answer, "Q@:@")
}
