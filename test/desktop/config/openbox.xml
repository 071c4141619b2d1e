<?xml version="1.0" encoding="UTF-8"?>
<!-- No keys and no frames, so that every key and pixel is the window's. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse></focus>
  <theme><animateIconify>no</animateIconify><keepBorder>no</keepBorder></theme>
  <applications><application class="*"><decor>no</decor></application></applications>
  <keyboard><keybind key="W-F12"><action name="Raise"/></keybind></keyboard>
  <mouse><context name="Client"><mousebind button="Left" action="Press"><action name="Focus"/></mousebind></context></mouse>
</openbox_config>
